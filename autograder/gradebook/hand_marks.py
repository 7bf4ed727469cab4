"""Keeps each mark and comment that a person gave with the answer that they gave it to.

When an answer changes, its mark stays in nbgrader's column for the marker to confirm, and
counts for nothing until they do. Its comment leaves nbgrader's column. Both are filed, and
both return if the answer does. When only the points change, the mark is rescaled.
"""

from collections import defaultdict
from dataclasses import replace

from nbgrader.api import Comment, Grade, SubmittedAssignment
from sqlalchemy import select
from sqlalchemy.orm import Session

from autograder.gradebook.results import CellResult, Question, SubmissionResult
from autograder.gradebook.tables import Bases, Basis, EarlierMark
from autograder.notebooks.answers import Answer, Answers

ROUNDING = 0.0101  # automatic marks are given to two decimal places


def is_marked_by_hand(grade: Grade) -> bool:
    return grade.manual_score is not None or bool(grade.extra_credit)


def has_hand_marks(submission: SubmittedAssignment) -> bool:
    return any(
        any(map(is_marked_by_hand, notebook.grades))
        or any(comment.manual_comment for comment in notebook.comments)
        for notebook in submission.notebooks
    )


def bases_of(answers: Answers, result: SubmissionResult) -> Bases:
    """What a marker will have in front of them, for each answer."""

    def basis(answer: Answer, cell: CellResult | None) -> Basis:
        if cell is None:  # it can carry only a comment
            return Basis(answer.digest, answer.text)
        automatic = None if cell.is_written else cell.score
        return Basis(answer.digest, answer.text, cell.max_score, automatic)

    cells = result.questions
    return {
        notebook: {key: basis(answer, cells.get((notebook, key))) for key, answer in found.items()}
        for notebook, found in answers.items()
    }


class MarkHistory:
    """One submission's earlier marks and comments. It writes within the caller's transaction."""

    def __init__(self, session: Session, submission_id: str) -> None:
        self._session, self._submission_id = session, submission_id
        self.entries: dict[Question, list[EarlierMark]] = defaultdict(list)  # the oldest first
        query = select(EarlierMark).filter_by(submission_id=submission_id).order_by(EarlierMark.id)
        for entry in session.scalars(query):
            self.entries[entry.notebook, entry.grade_id].append(entry)

    def carry_comment(self, question: Question, row: Comment, old: Basis, new: Basis) -> None:
        """Replaces the comment on the `old` answer with the one on the `new`, if it has one."""
        if old.digest != new.digest:
            if row.manual_comment or self._latest(question, old, is_comment=True):
                self._add(question, old, is_comment=True, comment=row.manual_comment)
            earlier = self._latest(question, new, is_comment=True)
            row.manual_comment = earlier.comment if earlier else None

    def carry_mark(self, question: Question, grade: Grade, old: Basis, new: Basis) -> None:
        """Makes the mark given on the `old` basis right for the `new`, or asks for it again."""
        if old == new:
            return
        # Marks are filed when the points change. One given since could be out of either.
        is_doubtful = old.points != new.points and is_marked_by_hand(grade)
        if not self._is_filed(question, grade, old):
            self.file_mark(question, grade, replace(old, points=None) if is_doubtful else old)
        earlier = self._latest(question, new, is_comment=False)
        if earlier and _still_applies(earlier.basis, new):
            grade.manual_score = _rescaled(earlier.score, earlier.basis, new)
            grade.extra_credit, grade.needs_manual_grade = earlier.extra_credit, False
        elif is_marked_by_hand(grade):
            grade.needs_manual_grade = True
            grade.manual_score = _rescaled(grade.manual_score, old, new)

    def file_mark(self, question: Question, grade: Grade, basis: Basis) -> None:
        """Files the mark in `grade`, or that a marker has withdrawn one."""
        if self._is_filed(question, grade, basis):
            return
        if is_marked_by_hand(grade) or self._latest(question, basis, is_comment=False):
            marks = {"score": grade.manual_score, "extra_credit": grade.extra_credit}
            self._add(question, basis, is_comment=False, **marks)

    def _is_filed(self, question: Question, grade: Grade, basis: Basis) -> bool:
        """Whether `grade` holds nothing that the history lacks."""
        if grade.needs_manual_grade and is_marked_by_hand(grade):
            return True  # it waits to be confirmed
        if basis.points == 0 and not (grade.manual_score or grade.extra_credit):
            return True  # or it would hide the mark from before the question was dropped
        filed = self._latest(question, basis, is_comment=False)
        given = basis, grade.manual_score, grade.extra_credit
        return bool(filed and (filed.basis, filed.score, filed.extra_credit) == given)

    def _latest(self, question: Question, basis: Basis, is_comment: bool) -> EarlierMark | None:
        entries = (e for e in reversed(self.entries[question]) if e.is_comment == is_comment)
        return next((entry for entry in entries if entry.basis.digest == basis.digest), None)

    def _add(self, question: Question, basis: Basis, **given: object) -> None:
        notebook, grade_id = question
        entry = EarlierMark(
            submission_id=self._submission_id,
            notebook=notebook,
            grade_id=grade_id,
            basis=basis,
            **given,
        )
        self._session.add(entry)
        self.entries[question].append(entry)


def _still_applies(old: Basis, new: Basis) -> bool:
    """Whether a mark for the same answer holds: its scale is known, and its test says the same."""
    if old.points is None or new.points is None or (new.points and not old.points):
        return False
    if old.automatic is None or new.automatic is None:
        return old.automatic == new.automatic
    scale = new.points / old.points if old.points else 1
    return abs(old.automatic * scale - new.automatic) <= ROUNDING * max(scale, 1)


def _rescaled(score: float | None, old: Basis, new: Basis) -> float | None:
    if score is None or not old.points or new.points is None:
        return score
    return round(score * new.points / old.points, 10)
