"""Reads marks and comments in one query each, where nbgrader's objects take one for each row."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from nbgrader import api
from sqlalchemy import Executable, Select, bindparam, select
from sqlalchemy.orm import Session

from autograder.gradebook.results import Question


@dataclass
class Marks:
    """What the gradebook holds for one submission."""

    given: dict[Question, float | None] = field(default_factory=dict)  # None awaits a marker
    by_hand: dict[Question, float] = field(default_factory=dict)  # without extra credit
    automatic: dict[Question, float | None] = field(default_factory=dict)
    unconfirmed: dict[Question, float] = field(default_factory=dict)  # given to something else
    penalties: dict[str, float] = field(default_factory=dict)  # by notebook, as Formgrader has them
    comments: dict[Question, str] = field(default_factory=dict)  # the markers'


def _for_each_cell(table: Any, *columns: Any) -> Select[Any]:
    # Tables, not classes: BaseCell's class would join all three kinds of cell.
    cell, notebook = api.BaseCell.__table__, api.Notebook.__table__
    submitted = api.SubmittedNotebook.__table__
    return (
        select(
            submitted.c.assignment_id.label("submission"),
            submitted.c.late_submission_penalty,
            notebook.c.name.label("notebook"),
            cell.c.name.label("grade_id"),
            *(table.c[column] for column in columns),
        )
        .select_from(submitted)
        .join(table, table.c.notebook_id == submitted.c.id)
        .join(cell, cell.c.id == table.c.cell_id)
        .join(notebook, notebook.c.id == submitted.c.notebook_id)
    )


_GRADES = _for_each_cell(
    api.Grade.__table__, "auto_score", "manual_score", "extra_credit", "needs_manual_grade"
)
_COMMENTS = _for_each_cell(api.Comment.__table__, "manual_comment").where(
    api.Comment.__table__.c.manual_comment != ""
)
_IS_ONE = api.SubmittedNotebook.__table__.c.assignment_id == bindparam("id")
_IS_IN_CLASS = api.Notebook.__table__.c.assignment_id == bindparam("id")
_OF_ONE = _GRADES.where(_IS_ONE), _COMMENTS.where(_IS_ONE)
_OF_CLASS = _GRADES.where(_IS_IN_CLASS), _COMMENTS.where(_IS_IN_CLASS)


def class_marks(assignment: api.Assignment) -> dict[str, Marks]:
    """Every submission's marks, by the submission's id."""
    return _marks(_OF_CLASS, assignment)


def marks_of(submission: api.SubmittedAssignment) -> Marks:
    return _marks(_OF_ONE, submission)[submission.id]


def _marks(queries: Iterable[Executable], owner: Any) -> dict[str, Marks]:
    session = Session.object_session(owner)
    assert session
    grades, comments = (session.execute(query, {"id": owner.id}).all() for query in queries)
    found: dict[str, Marks] = defaultdict(Marks)
    for submission, penalty, notebook, grade_id, automatic, manual, extra, unmarked in grades:
        marks, question = found[submission], (notebook, grade_id)
        # nbgrader's own `score` reads an unmarked answer as 0.
        given = automatic if manual is None else manual
        marks.given[question] = None if given is None or unmarked else given + (extra or 0.0)
        marks.penalties[notebook] = penalty or 0.0
        marks.automatic[question] = automatic
        if unmarked and (manual is not None or extra):
            marks.unconfirmed[question] = (manual or 0.0) + (extra or 0.0)
        elif manual is not None:
            marks.by_hand[question] = manual
    for submission, _, notebook, grade_id, comment in comments:
        found[submission].comments[notebook, grade_id] = comment
    return found
