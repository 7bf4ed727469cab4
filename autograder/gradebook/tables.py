"""Our tables in the gradebook, beside nbgrader's.

They have no foreign keys into nbgrader's, so that its commands can still remove a student.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from nbgrader.api import Assignment, SubmittedAssignment
from sqlalchemy import Double, String, Text, TypeDecorator, select
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from autograder.gradebook.fingerprint import Fingerprint
from autograder.gradebook.results import SubmissionResult

FORMAT = 2


@dataclass(frozen=True)
class Basis:
    """What a marker has in front of them for one question. The default is an unknown one."""

    digest: str = ""  # of the answer
    text: str = field(default="", compare=False)
    points: float | None = None
    automatic: float | None = None  # a test's own mark


Bases = dict[str, dict[str, Basis]]  # by notebook and grade id


class _AsJson(TypeDecorator[Any]):
    """A column of dataclasses and containers, stored as JSON and rebuilt by `read`."""

    impl = Text
    cache_ok = True

    def __init__(self, read: Callable[[Any], Any]) -> None:
        super().__init__()
        self.read = read

    def process_bind_param(self, value: Any, dialect: Any) -> str:
        return json.dumps(value, default=vars)

    def process_result_value(self, value: Any, dialect: Any) -> Any:
        return self.read(json.loads(value))


def read_bases(stored: dict[str, Any]) -> Bases:
    return {name: {key: Basis(**b) for key, b in cells.items()} for name, cells in stored.items()}


class Base(DeclarativeBase):
    pass


class Format(Base):
    """One row, written when the gradebook has been made or migrated."""

    __tablename__ = "course_format"

    version: Mapped[int] = mapped_column(primary_key=True)


class GradeRecord(Base):
    """The latest grading of one of nbgrader's submitted assignments."""

    __tablename__ = "course_grade_record"

    submission_id: Mapped[str] = mapped_column(String(32), primary_key=True)
    result: Mapped[SubmissionResult] = mapped_column(_AsJson(SubmissionResult.from_dict))
    fingerprint: Mapped[Fingerprint] = mapped_column(_AsJson(lambda parts: Fingerprint(**parts)))
    # How the total has moved, kept until a run has lived to say so.
    unreported: Mapped[list[str]] = mapped_column(_AsJson(list))
    # What the marks and comments now in nbgrader's tables were given to.
    bases: Mapped[Bases] = mapped_column(_AsJson(read_bases), deferred=True)


class EarlierMark(Base):
    """A mark or a comment, as it was when its answer, test or points changed. Never deleted."""

    __tablename__ = "course_earlier_mark"

    id: Mapped[int] = mapped_column(primary_key=True)
    submission_id: Mapped[str] = mapped_column(String(32), index=True)
    notebook: Mapped[str] = mapped_column(String(128))
    grade_id: Mapped[str] = mapped_column(String(128))
    basis: Mapped[Basis] = mapped_column(_AsJson(lambda parts: Basis(**parts)))
    is_comment: Mapped[bool]
    score: Mapped[float | None] = mapped_column(Double)
    extra_credit: Mapped[float | None] = mapped_column(Double)
    comment: Mapped[str | None] = mapped_column(Text)


class Group(Base):
    """Marks one of nbgrader's students as a group, which is graded in its members' place."""

    __tablename__ = "course_group"

    id: Mapped[str] = mapped_column(String(128), primary_key=True)
    name: Mapped[str] = mapped_column(Text)


class Alias(Base):
    """Another identity of a student's: a merged duplicate, or an id unfit to name a folder."""

    __tablename__ = "course_alias"

    number: Mapped[int] = mapped_column(primary_key=True)
    student_id: Mapped[str] = mapped_column(String(128))
    id: Mapped[str] = mapped_column(Text)
    first_name: Mapped[str | None] = mapped_column(Text)
    last_name: Mapped[str | None] = mapped_column(Text)
    email: Mapped[str | None] = mapped_column(Text)
    lms_user_id: Mapped[str | None] = mapped_column(Text)


class Participant(Base):
    """What holds for one student on one assignment, whether or not they hand in."""

    __tablename__ = "course_participant"

    assignment: Mapped[str] = mapped_column(String(128), primary_key=True)
    student_id: Mapped[str] = mapped_column(String(128), primary_key=True)
    number: Mapped[str | None] = mapped_column(String(32))  # Moodle's
    group_id: Mapped[str | None] = mapped_column(String(128))
    adjustment: Mapped[float | None] = mapped_column(Double)
    reason: Mapped[str | None] = mapped_column(Text)
    extended_until: Mapped[datetime | None]  # by the LMS; kept here until there is a due date
    # The total last exported to an LMS, the grade that the LMS held then, and which export it was.
    exported: Mapped[float | None] = mapped_column(Double)
    replaced: Mapped[str | None] = mapped_column(Text)
    export_id: Mapped[str | None] = mapped_column(String(64))


def select_records(assignment: str, *columns: Any) -> Any:
    """A query for these columns of an assignment's records, or of their submissions."""
    return (
        select(*columns)
        .select_from(GradeRecord)
        .join(SubmittedAssignment, SubmittedAssignment.id == GradeRecord.submission_id)
        .join(Assignment, Assignment.id == SubmittedAssignment.assignment_id)
        .where(Assignment.name == assignment)
    )
