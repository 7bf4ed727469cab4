"""Where each student stands on an assignment, and whether the total is final."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from nbgrader.api import Gradebook, Student, SubmittedAssignment

from autograder.course import Course
from autograder.gradebook.deadlines import released_assignment
from autograder.gradebook.fingerprint import fingerprint
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.marks import Marks, Question, class_marks, marks_of, points_of
from autograder.gradebook.results import SubmissionResult
from autograder.notebooks.status import Status

FINAL = "final"
AWAITING_MARKS = "awaiting-marks"
NOT_GRADED = "not-graded"
NOT_SUBMITTED = "not-submitted"
OUT_OF_DATE = "Handed in or changed since the last grading, or the points have changed."


@dataclass
class StudentGrade:
    student: Student
    submission: SubmittedAssignment | None = None
    result: SubmissionResult | None = (
        None  # None unless the work now on file has been through the grader
    )
    recorded: Marks = field(default_factory=Marks)
    handed_in: bool = True
    remarks: list[str] = field(default_factory=list)  # from collecting

    @cached_property
    def points(self) -> dict[Question, float]:
        """For each question, in the order of the notebooks. Empty for work with no score."""
        return _points(self.result) if self.result else {}

    @cached_property
    def marks(self) -> dict[Question, float | None]:
        """None awaits a marker, as a question that is worth nothing never does."""
        given = self.recorded.given
        return {
            question: given.get(question) if points else given.get(question) or 0.0
            for question, points in self.points.items()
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

    @property
    def penalty(self) -> float:
        return sum(self.recorded.penalties.values())

    @property
    def score(self) -> float | None:
        return max(0.0, self.earned - self.penalty) if self.status == FINAL else None

    @property
    def timestamp(self) -> datetime | None:
        return self.submission.timestamp if self.submission else None

    @property
    def name(self) -> str:
        return " ".join(filter(None, (self.student.first_name, self.student.last_name)))

    @property
    def concerns(self) -> list[str]:
        """Why a person should look at this submission."""
        if not self.result:
            return [OUT_OF_DATE, *self.remarks] if self.handed_in else self.remarks
        too_high = [
            f"The mark given by hand for {question[1]} is more than its {points:g} points."
            for question, points in self.points.items()
            if self.recorded.by_hand.get(question, 0) > points
        ]
        cause = [] if self.result.status == Status.GRADED else [self.result.message]
        return [*cause, *self.result.attention, *too_high, *self.remarks]


def class_grades(
    course: Course,
    gradebook: Gradebook,
    assignment: str,
    results: Mapping[str, SubmissionResult] | None = None,
) -> list[StudentGrade]:
    """Everyone who is enrolled or handed something in, in order of id.

    A caller that has just made or verified the `results` saves their being read again.
    """
    record = released_assignment(gradebook, assignment)
    handed_in = set(course.submitters(assignment))
    students = {student.id: student for student in gradebook.students}
    submissions = {submission.student_id: submission for submission in record.submissions}
    marks, points = class_marks(record), points_of(record)
    receipts = Ledger.load(course, assignment).receipts
    found = []
    for name in sorted({*students, *handed_in}):
        student, submission = students.get(name) or Student(id=name), submissions.get(name)
        grade = StudentGrade(student, submission, handed_in=name in handed_in)
        if grade.handed_in and submission:
            known = results.get(name) if results else None
            grade.result = known or current_result(course, assignment, name, points)
            grade.recorded = marks[submission.id]
        if grade.handed_in and name in receipts:
            grade.remarks = receipts[name].remarks
        found.append(grade)
    return found


def standing_of(submission: SubmittedAssignment, result: SubmissionResult) -> StudentGrade:
    return StudentGrade(submission.student, submission, result, marks_of(submission))


def current_result(
    course: Course, assignment: str, student: str, points: dict[Question, float]
) -> SubmissionResult | None:
    """The stored result, unless the student's files or the questions' points have changed since."""
    result = SubmissionResult.load(course.autograded(student, assignment))
    if not result or (result.status == Status.GRADED and _points(result) != points):
        return None
    edition = result.fingerprint.partition(":")[0]
    stands = fingerprint(course.submitted(student, assignment), edition) == result.fingerprint
    return result if stands else None


def _points(result: SubmissionResult) -> dict[Question, float]:
    return {
        (notebook, grade_id): cell.max_score
        for notebook, cells in result.notebooks.items()
        for grade_id, cell in cells.items()
    }


def outcome(mark: float | None, points: float) -> str:
    if mark is None:
        return "pending"
    return "full" if mark >= points else "part" if mark > 0 else "none"
