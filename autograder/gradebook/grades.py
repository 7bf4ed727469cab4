"""Decides whether each student's grade stands, and what its total is.

Every command, page and export gets its grades from `class_grades`.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from nbgrader.api import Gradebook, Student, SubmittedAssignment

from autograder.course import Course
from autograder.gradebook.assignments import graded_cells, released_assignment
from autograder.gradebook.fingerprint import CHANGES, Fingerprint, Fingerprints
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.marks import Marks, class_marks
from autograder.gradebook.participants import Arrangement, arrangements
from autograder.gradebook.penalties import LatePolicy
from autograder.gradebook.results import Question, SubmissionResult
from autograder.gradebook.students import full_name
from autograder.gradebook.tables import GradeRecord, select_records
from autograder.notebooks.status import Status

FINAL = "final"
AWAITING_MARKS = "awaiting-marks"
NOT_GRADED = "not-graded"
NOT_SUBMITTED = "not-submitted"
NEW_WORK = "Handed in or changed since the last grading, or the points have changed."


@dataclass(eq=False)
class StudentGrade:
    """One student's grade on one assignment, or one group's."""

    student: Student
    policy: LatePolicy
    submission: SubmittedAssignment | None = None
    result: SubmissionResult | None = None  # None unless it stands
    recorded: Marks = field(default_factory=Marks)
    handed_in: bool = True
    fingerprint: Fingerprint | None = None  # of the last grading, whether or not it stands
    changes: list[str] = field(default_factory=list)  # why it doesn't
    remarks: list[str] = field(default_factory=list)  # from collecting
    arrangement: Arrangement = field(default_factory=Arrangement)
    group: Student | None = None  # whose work this is, for a member

    @cached_property
    def members(self) -> list[StudentGrade]:
        """A group's grade as it stands for each member, with their extension and adjustment."""
        shared = self.arrangement
        return [
            replace(
                self,
                student=student,
                group=self.student,
                arrangement=Arrangement(
                    shared.adjustment + own.adjustment,
                    " ".join(filter(None, (shared.reason, own.reason))),
                    own.own_due,
                ),
            )
            for student, own in shared.members
        ]

    @cached_property
    def points(self) -> dict[Question, float]:
        """The points of each question, in order. Empty for work with no score."""
        cells = self.result.questions if self.result else {}
        return {question: cell.max_score for question, cell in cells.items()}

    @cached_property
    def marks(self) -> dict[Question, float | None]:
        """The mark for each question, or None if it awaits a marker."""
        given, unconfirmed = self.recorded.given, self.recorded.unconfirmed
        return {
            q: given.get(q) if points or unconfirmed.get(q) else given.get(q) or 0.0
            for q, points in self.points.items()
        }

    @cached_property
    def status(self) -> str:
        if not self.result:
            return NOT_GRADED if self.handed_in else NOT_SUBMITTED
        if self.result.status != Status.GRADED:
            return str(self.result.status)
        return AWAITING_MARKS if None in self.marks.values() else FINAL

    @property
    def earned(self) -> float:
        """The marks given so far, before any penalty."""
        return sum(mark for mark in self.marks.values() if mark is not None)

    @cached_property
    def penalties(self) -> dict[str, float]:
        """The late penalty on each notebook's marks so far, by today's due date and policy."""
        scores: dict[str, float] = defaultdict(float)
        for (notebook, _), mark in self.marks.items():
            scores[notebook] += mark or 0.0
        return self.policy.penalties(self.student.id, self.seconds_late, scores)

    @property
    def penalty(self) -> float:
        return math.fsum(self.penalties.values())

    @property
    def has_new_penalty(self) -> bool:
        """Whether the penalty has changed since it was last stored, with a page."""
        stored = self.recorded.penalties.items() if self.result else ()
        return any(self.penalties.get(notebook, 0) != penalty for notebook, penalty in stored)

    @property
    def score(self) -> float | None:
        """The total, or None unless it is final."""
        total = self.earned - self.penalty + self.arrangement.adjustment
        return max(0.0, total) if self.status == FINAL else None

    @property
    def possible(self) -> float:
        """The maximum, which leaves out bonus questions."""
        return sum(self.points.values()) - (self.result.bonus_points if self.result else 0)

    @property
    def is_extended(self) -> bool:
        return bool(self.arrangement.own_due or (self.submission and self.submission.extension))

    @property
    def due(self) -> datetime | None:
        """The due date, with any extension."""
        dates = (self.submission and self.submission.duedate, self.arrangement.own_due)
        return max(filter(None, dates), default=None)

    @property
    def seconds_late(self) -> float:
        if self.timestamp and (due := self.due):
            return max(0.0, (self.timestamp - due).total_seconds())
        return 0.0

    @property
    def timestamp(self) -> datetime | None:
        return self.submission.timestamp if self.submission else None

    @property
    def name(self) -> str:
        return full_name(self.student)

    @property
    def concerns(self) -> list[str]:
        """Why a person should look at this submission."""
        if not self.result:
            is_new = self.changes in ([], [CHANGES["work"]])
            why = NEW_WORK if is_new else f"Since it was graded, {' and '.join(self.changes)}."
            return [why, *self.remarks] if self.handed_in else self.remarks
        too_high = [
            f"The mark given by hand for {question[1]} is more than its {points:g} points."
            for question, points in self.points.items()
            if self.recorded.by_hand.get(question, 0) > points
        ]
        again = [
            f"The mark given by hand for {question[1]} is from before a change, so mark it again."
            for question, mark in self.marks.items()
            if mark is None and question in self.recorded.unconfirmed
        ]
        cause = [] if self.result.status == Status.GRADED else [self.result.message]
        return [*cause, *self.result.attention, *too_high, *again, *self.remarks]


def class_grades(
    course: Course, gradebook: Gradebook, assignment: str, on_file: Fingerprints | None = None
) -> list[StudentGrade]:
    """The grade of everyone who is enrolled or handed something in, in order of id.

    A group stands in place of its members; `by_student` gives their own grades.
    A result counts only while the work, tests, points, checks and secret on file are those that
    it was made from, and nbgrader's tables agree with it. This writes nothing.
    """
    row = released_assignment(gradebook, assignment)
    on_file, policy = on_file or Fingerprints(course, assignment), LatePolicy(course)
    handed_in = set(course.submitters(assignment))
    students = {student.id: student for student in gradebook.students}
    submissions = {submission.student_id: submission for submission in row.submissions}
    query = select_records(assignment, GradeRecord)
    records = {record.submission_id: record for record in gradebook.db.scalars(query)}
    marks = class_marks(row)
    points = {question: cell.max_score for question, cell in graded_cells(row).items()}
    receipts = Ledger.load(course, assignment).receipts
    arranged = arrangements(gradebook, row)
    in_groups = {member.id for each in arranged.values() for member, _ in each.members}
    found = []
    for name in sorted({*students, *handed_in} - in_groups):
        if arranged[name].is_group and not arranged[name].members:
            continue
        student, submission = students.get(name) or Student(id=name), submissions.get(name)
        grade = StudentGrade(student, policy, submission, handed_in=name in handed_in)
        grade.arrangement = arranged[name]
        record = submission and records.get(submission.id)
        if grade.handed_in and submission and record:
            grade.fingerprint, grade.recorded = record.fingerprint, marks[submission.id]
            grade.changes = on_file.of(name).changes_since(record.fingerprint)
            grade.changes = grade.changes or _disagreement(record.result, grade.recorded, points)
            grade.result = None if grade.changes else record.result
        grade.remarks = [*receipts[name].remarks] if name in receipts else []
        if record and not grade.handed_in:
            grade.remarks.append(
                "Work was graded, but its folder is no longer among those submitted."
            )
        grade.remarks += [
            f"{member.id} has work of their own in the submitted folder, which does not count."
            for member, _ in grade.arrangement.members
            if member.id in handed_in
        ]
        found.append(grade)
    return found


def by_student(grades: Iterable[StudentGrade]) -> list[StudentGrade]:
    """The grades with each group's members in its place, in order of id."""
    everyone = (each for grade in grades for each in grade.members or [grade])
    return sorted(everyone, key=lambda grade: grade.student.id)


def _disagreement(
    result: SubmissionResult, marks: Marks, points: dict[Question, float]
) -> list[str]:
    """How nbgrader's tables differ from a result, as after a release or a stock autograde."""
    cells = result.questions
    if result.status is Status.GRADED and {q: c.max_score for q, c in cells.items()} != points:
        return [CHANGES["points"]]
    if any(marks.automatic.get(question) != cell.score for question, cell in cells.items()):
        return ["something else changed the automatic marks in the gradebook"]
    return []


def outcome(mark: float | None, points: float) -> str:
    """Whether a mark is full, part, none or pending."""
    if mark is None:
        return "pending"
    return "full" if mark >= points else "part" if mark > 0 else "none"
