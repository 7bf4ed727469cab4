"""A class of distinct, model-written submissions to a shipped assignment, with figures saved.

Each answer is the reference (60%), one of the differently written correct answers, plain loops
included (25%), the reference with a slip in it (10%), or left blank (5%).
"""

import copy
import random
import re
from pathlib import Path

from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from autograder.notebooks import samples
from autograder.notebooks.roles import Role
from autograder.notebooks.statements import statements
from tests.checks import answers
from tests.grader.helpers import master_of

# None of these can make a loop endless: a time-out would only measure the time limit.
SLIPS = [
    ("axis=1", "axis=0"),
    (" / ", " * "),
    ("** 2", "** 3"),
    ("argmin", "argmax"),
    ("return ", "return None and "),
]


def variants(name):
    """The source of each `<name>__<style>`, renamed, with the helpers and imports that it needs."""
    for path in sorted(Path(answers.__path__[0]).glob("*.py")):
        module = statements(path.read_text())
        for label in (n for s in module for n in s.binds if n.startswith(f"{name}__")):
            wanted, chosen = {label}, set()
            while found := {s for s in module if s.binds & wanted} - chosen:
                chosen |= found
                wanted.update(*(s.reads for s in found))
            source = "\n\n".join(s.source for s in module if s in chosen)
            if "numba" not in source and "tests." not in source:
                yield re.sub(rf"\b{label}\b", name, source)


def slips(source):
    safe = SLIPS[-1:] if "while " in source else SLIPS
    return [source.replace(old, new) for old, new in safe if old in source] or [source]


def hand_in_class(course, assignment, size, seed=0):
    master, rng = master_of(course, assignment), random.Random(seed)
    worked = NotebookClient(samples.solved(master), resources={"metadata": {"path": course.root}})
    worked = worked.execute()
    choices = {}
    for place, (cell, node) in enumerate(zip(master.cells, worked.cells, strict=True)):
        if cell.role is Role.ANSWER and cell.is_code:
            right = list(variants(cell.grade_id)) or [node.source]
            choices[place] = [[node.source], right, slips(node.source), [cell.released.source]]
    for number in range(size):
        notebook = copy.deepcopy(worked)
        for place, kinds in choices.items():
            source = rng.choice(rng.choices(kinds, (60, 25, 10, 5))[0])
            # A comment of its own, so that no cache can take one student's cell for another's.
            comment = "" if source == kinds[-1][0] else f"# sample {number}\n"
            notebook.cells[place].source = comment + source
        notebook.cells.append(new_code_cell(f"student = {number}"))
        samples.hand_in(course, f"sample-{number:04}", master, notebook)
