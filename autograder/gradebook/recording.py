"""Writes a result to nbgrader's tables and to ours, in one transaction."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime

from nbgrader.api import Gradebook, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import Connection, update

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook import assignments
from autograder.gradebook.database import transaction
from autograder.gradebook.fingerprint import Fingerprint
from autograder.gradebook.grades import StudentGrade
from autograder.gradebook.hand_marks import MarkHistory, bases_of, is_marked_by_hand
from autograder.gradebook.marks import marks_of
from autograder.gradebook.moves import Total
from autograder.gradebook.participants import arrangements
from autograder.gradebook.penalties import LatePolicy
from autograder.gradebook.results import NO_RESPONSE, Question, SubmissionResult
from autograder.gradebook.tables import Bases, Basis, EarlierMark, GradeRecord, select_records
from autograder.notebooks.answers import Answers
from autograder.notebooks.master import Master


@dataclass(frozen=True)
class NewResult:
    """One grading of one student's work, ready to be recorded."""

    student: str
    result: SubmissionResult
    fingerprint: Fingerprint
    answers: Answers
    timestamp: datetime | None


@dataclass(frozen=True)
class Recorded:
    grade: StudentGrade
    bases: Bases
    earlier: dict[Question, list[EarlierMark]]


class Recorder:
    """The one writer of results. Making it brings the gradebook's points up to date."""

    def __init__(
        self, course: Course, gradebook: Gradebook, assignment: str, masters: list[Master]
    ) -> None:
        self._gradebook = gradebook
        self._policy = LatePolicy(course)
        notebooks = {master.name: master.notebook for master in masters}
        with transaction(gradebook) as session:
            row = next((row for row in gradebook.assignments if row.name == assignment), None)
            if not (row and row.notebooks):
                raise CourseError(f"Release the assignment first: `course release {assignment}`.")
            if differing := assignments.changed_questions(row, notebooks):
                raise CourseError(
                    f"Graded cells were added, removed or renamed since {assignment} was released: "
                    f"{', '.join(differing)}. If nobody is graded yet, release it again. Otherwise "
                    "restore them; to drop a question, set its points to 0."
                )
            assignments.set_points(session, row, notebooks)
            self._name, self._assignment = assignment, row
            self._arranged = arrangements(gradebook, row)
            self._questions = {
                cell.id: (notebook.name, cell.name)
                for notebook in row.notebooks
                for cell in (*notebook.grade_cells, *notebook.task_cells, *notebook.solution_cells)
            }

    @contextmanager
    def recording(self, new: NewResult, shown: Bases) -> Iterator[Recorded]:
        """Writes the result, yields what is then on record, and commits once the block ends.

        `shown` is what the graded notebooks on disk show. It differs from the record after a
        gradebook is restored, and then it is not known which answer a mark was given to.
        """
        with transaction(self._gradebook) as session:
            submission = assignments.find_or_add_submission(session, self._assignment, new.student)
            old = session.get(GradeRecord, submission.id)
            before = old and old.fingerprint.work and Total.of(self._grade(submission, old.result))
            reasons = new.fingerprint.reasons_to_regrade(old.fingerprint) if old else []
            record = old or GradeRecord(submission_id=submission.id, unreported=[], bases={})
            history = MarkHistory(session, submission.id)
            bases = bases_of(new.answers, new.result)
            self._write_rows(submission, new, history, _agreed(record.bases, shown), bases)
            record.result, record.fingerprint = new.result, new.fingerprint
            record.bases = record.bases | bases  # unreadable work leaves the marks as they were
            session.add(record)
            session.flush()
            grade = self._grade(submission, new.result)
            _write_penalties(session.connection(), grade)
            if before and (moved := before.moved_to(Total.of(grade), reasons)):
                record.unreported = [*record.unreported, moved]
            yield Recorded(grade, bases, history.entries)

    def take_unreported(self) -> dict[str, list[str]]:
        """How each student's total has moved since this was last asked, in killed runs too."""
        query = select_records(self._name, SubmittedAssignment.student_id, GradeRecord)
        moved = {}
        with transaction(self._gradebook) as session:
            for student, record in session.execute(query.where(GradeRecord.unreported != [])):
                moved[student], record.unreported = record.unreported, []
        return moved

    def _grade(self, submission: SubmittedAssignment, result: SubmissionResult) -> StudentGrade:
        grade = StudentGrade(
            submission.student, self._policy, submission, result, marks_of(submission)
        )
        grade.arrangement = self._arranged[submission.student_id]
        return grade

    def _write_rows(
        self,
        submission: SubmittedAssignment,
        new: NewResult,
        history: MarkHistory,
        old_bases: Bases,
        new_bases: Bases,
    ) -> None:
        """Sets the automatic marks and comments, and carries over those given by hand."""
        submission.timestamp, cells = new.timestamp, new.result.questions

        def bases(question: Question) -> tuple[Basis, Basis | None]:
            notebook, grade_id = question
            old = old_bases.get(notebook, {}).get(grade_id, Basis())
            return old, new_bases.get(notebook, {}).get(grade_id)

        for notebook in submission.notebooks:
            for grade in notebook.grades:
                question = self._questions[grade.cell_id]
                old, basis = bases(question)
                if basis:
                    history.carry_mark(question, grade, old, basis)
                grade.auto_score = cells[question].score if question in cells else None
                if not is_marked_by_hand(grade):
                    grade.needs_manual_grade = grade.auto_score is None
            for comment in notebook.comments:
                question = self._questions[comment.cell_id]
                old, basis = bases(question)
                if basis:
                    history.carry_comment(question, comment, old, basis)
                is_blank = basis and new.answers[question[0]][question[1]].is_blank
                comment.auto_comment = NO_RESPONSE if is_blank else None


def timeout_in_force(gradebook: Gradebook, assignment: str) -> float:
    """The longest `--timeout` that anyone's result was made with, or 0."""
    fingerprints = gradebook.db.scalars(select_records(assignment, GradeRecord.fingerprint))
    return max((fingerprint.timeout or 0 for fingerprint in fingerprints), default=0)


def store_penalties(gradebook: Gradebook, grades: Iterable[StudentGrade]) -> None:
    """Copies the late penalties into nbgrader's column, which only its own tools read."""
    # Outside the session, whose commit would make every loaded row be read again.
    with gradebook.engine.begin() as connection:
        for grade in grades:
            _write_penalties(connection, grade)


def _write_penalties(connection: Connection, grade: StudentGrade) -> None:
    for notebook in (
        grade.submission.notebooks if grade.submission and grade.has_new_penalty else ()
    ):
        row = update(SubmittedNotebook).filter_by(id=notebook.id)
        connection.execute(row.values(late_submission_penalty=grade.penalties.get(notebook.name)))


def _agreed(recorded: Bases, shown: Bases) -> Bases:
    """The recorded bases, with unknown points wherever the graded notebooks contradict them."""
    return {
        notebook: {
            key: basis
            if shown.get(notebook, {}).get(key, basis) == basis
            else replace(basis, points=None)
            for key, basis in bases.items()
        }
        for notebook, bases in recorded.items()
    }
