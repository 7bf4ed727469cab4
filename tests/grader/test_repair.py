"""Properties of notebook repair, under any run of the accidents that befall a notebook."""

import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.notebooks.reading import Unreadable, parse_cells
from autograder.notebooks.repair import repair
from autograder.notebooks.roles import Role

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=5,
)
ACCIDENTS = {
    "delete": lambda cells, n, m: cells.pop(n),
    "duplicate": lambda cells, n, m: cells.insert(m, copy.deepcopy(cells[n])),
    "move": lambda cells, n, m: cells.insert(m, cells.pop(n)),
    "strip": lambda cells, n, m: cells[n].update(metadata={}, id="x"),
    "mislabel": lambda cells, n, m: cells[n].update(metadata=cells[m].metadata),
    "add code": lambda cells, n, m: cells.insert(n, new_code_cell(f"own_{m} = 1")),
    "add text": lambda cells, n, m: cells.insert(n, new_markdown_cell("A note.")),
}
histories = st.lists(
    st.tuples(st.sampled_from(list(ACCIDENTS)), st.integers(0, 20), st.integers(0, 20)), max_size=7
)


def after(history, notebook):
    for name, n, m in history:
        ACCIDENTS[name](notebook.cells, n % len(notebook.cells), m % len(notebook.cells))
    return notebook


def repaired(notebook, master):
    return repair(parse_cells(json.dumps(notebook).encode()), master).cells


@seeded
@given(history=histories)
def test_each_of_the_instructors_cells_comes_out_once(desk, history):
    cells = repaired(after(history, desk.solved()), desk.master)
    masters = [one.master for one in cells if one.master]
    assert sorted(masters, key=desk.master.cells.index) == list(desk.master.cells)
    for one in cells:
        if one.role in (Role.TEST, Role.LOCKED):
            assert one.cell.source == one.master.released.source


@seeded
@given(history=histories)
def test_no_code_of_the_students_is_lost(desk, history):
    notebook = after(history, desk.solved())
    given_out = {cell.source for cell in desk.blank().cells}
    own = {c.source for c in notebook.cells if c.cell_type == "code"} - given_out
    kept = [one.cell.source for one in repaired(notebook, desk.master) if one.cell.kind == "code"]
    assert own <= set(kept)


@settings(seeded, max_examples=25)
@given(history=histories)
def test_every_answer_that_is_still_there_earns_its_marks(desk, history):
    notebook = after(history, desk.solved())
    code = "\n".join(cell.source for cell in notebook.cells)
    points = {"double": 2, "centre": 3, "squares": 5}
    assert desk.marks(notebook) == [p * (f"def {name}(" in code) for name, p in points.items()]


@seeded
@given(
    place=st.integers(0, 7),
    key=st.sampled_from(["cell_type", "source", "metadata", "id", "outputs", "attachments"]),
    value=json_values,
)
def test_any_value_in_any_field_is_survived(desk, place, key, value):
    notebook = desk.solved()
    notebook.cells[place][key] = value
    assert {one.master for one in repaired(notebook, desk.master)} >= set(desk.master.cells)


@seeded
@given(data=st.data())
def test_any_truncation_is_refused(desk, data):
    whole = json.dumps(desk.solved()).encode()
    with pytest.raises(Unreadable):
        parse_cells(whole[: data.draw(st.integers(0, len(whole) - 1))])
