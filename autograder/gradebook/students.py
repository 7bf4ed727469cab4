"""Moves marks between students, and removes a student. It writes in the caller's transaction."""

from nbgrader import api
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from autograder.gradebook.assignments import find_or_add_submission
from autograder.gradebook.hand_marks import has_hand_marks
from autograder.gradebook.participants import group_names
from autograder.gradebook.tables import Alias, EarlierMark, GradeRecord, Group, Participant

DETAILS = ("first_name", "last_name", "email", "lms_user_id")


def enrolled(gradebook: api.Gradebook) -> list[api.Student]:
    """The students who are people, and not groups."""
    groups = group_names(gradebook)
    return [student for student in gradebook.students if student.id not in groups]


def full_name(record: api.Student | Alias) -> str:
    return " ".join(filter(None, (record.first_name, record.last_name)))


def aliases(gradebook: api.Gradebook) -> list[Alias]:
    return list(gradebook.db.scalars(select(Alias)))


def hand_over_marks(session: Session, assignment: api.Assignment, giver: str, taker: str) -> None:
    """Exchanges two submissions' rows, if the giver's is further marked. Extensions stay put."""

    def progress(submission: api.SubmittedAssignment) -> tuple[bool, bool]:
        return has_hand_marks(submission), session.get(GradeRecord, submission.id) is not None

    given, taken = (find_or_add_submission(session, assignment, name) for name in (giver, taker))
    if progress(given) > progress(taken):
        given.extension, taken.extension = taken.extension, given.extension
        # In steps, since no two rows may be one student's.
        for row, student in (taken, None), (given, taker), (taken, giver):
            row.student_id = student
            session.flush()
        session.expire_all()


def absorb(session: Session, duplicate: api.Student, student: api.Student) -> None:
    """Gives `student` the details and arrangements of `duplicate`, and keeps it as an alias."""
    alias = Alias(student_id=student.id, id=duplicate.id)
    has_name = student.first_name or student.last_name
    for detail in DETAILS:
        if not (getattr(student, detail) or (has_name and detail.endswith("name"))):
            setattr(student, detail, getattr(duplicate, detail))
    # What the two share is left out, or it would seem to fit two people.
    for details in (DETAILS[:2], DETAILS[2:3], DETAILS[3:]):
        if any(getattr(duplicate, detail) != getattr(student, detail) for detail in details):
            for detail in details:
                setattr(alias, detail, getattr(duplicate, detail))
    session.execute(update(Alias).filter_by(student_id=duplicate.id).values(student_id=student.id))
    session.add(alias)
    for row in session.scalars(select(Participant).filter_by(student_id=duplicate.id)).all():
        if not (kept := session.get(Participant, (row.assignment, student.id))):
            session.add(kept := Participant(assignment=row.assignment, student_id=student.id))
        for column in Participant.__table__.columns.keys():  # noqa: SIM118
            if getattr(kept, column) is None:
                setattr(kept, column, getattr(row, column))
    for theirs in (submission for submission in duplicate.submissions if submission.extension):
        ours = find_or_add_submission(session, theirs.assignment, student.id)
        ours.extension = max(theirs.extension, ours.extension or theirs.extension)


def delete_student(session: Session, student: api.Student) -> None:
    """Deletes a student's rows, from nbgrader's tables and from ours."""
    for submission in list(student.submissions):
        for table in (GradeRecord, EarlierMark):
            session.execute(delete(table).filter_by(submission_id=submission.id))
        for notebook in list(submission.notebooks):
            for row in (*notebook.grades, *notebook.comments, notebook):
                session.delete(row)
        session.delete(submission)
    for own in (Participant, Alias):
        session.execute(delete(own).filter_by(student_id=student.id))
    session.execute(update(Participant).filter_by(group_id=student.id).values(group_id=None))
    session.execute(delete(Group).filter_by(id=student.id))
    session.delete(student)
