"""Moves work and its marks to another owner, or removes a student. A killed run can be repeated."""

import shutil
from collections.abc import Iterable

from nbgrader.api import Gradebook, Student

from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import remove_folder
from autograder.gradebook import students
from autograder.gradebook.database import transaction
from autograder.gradebook.hand_marks import has_hand_marks
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.migration import back_up
from autograder.gradebook.participants import Participants, group_names
from autograder.lms.delivery import remove_pages
from autograder.lms.placing import Version, set_aside


def move_work(course: Course, gradebook: Gradebook, ledger: Ledger, giver: str, taker: str) -> None:
    """Makes the later of two owners' work the taker's, with any marks. The other is set aside."""
    name = ledger.assignment
    for assignment in (row for row in gradebook.assignments if row.name == name):
        with transaction(gradebook) as session:
            students.hand_over_marks(session, assignment, giver, taker)
    source, target = (course.submitted(owner, name) for owner in (giver, taker))
    given, held = (
        Version.on_file(
            course, folder, ledger.receipts[owner].order if owner in ledger.receipts else 0
        )
        for owner, folder in ((giver, source), (taker, target))
    )
    _remove_views(course, name, taker)
    if source.exists() and (not target.exists() or given.beats(held)):
        set_aside(target, ledger.replaced(taker))
        if giver in ledger.receipts:
            ledger.receipts[taker] = ledger.receipts.pop(giver)
            ledger.save()
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source, target)
    drop_work(course, ledger, giver)


def drop_work(course: Course, ledger: Ledger, owner: str) -> None:
    """Sets an owner's work aside, and removes what was made from it."""
    _remove_views(course, ledger.assignment, owner)
    if ledger.receipts.pop(owner, None):
        ledger.save()
    set_aside(course.submitted(owner, ledger.assignment), ledger.replaced(owner))


def merge_students(course: Course, gradebook: Gradebook, duplicate: str, student: str) -> None:
    """Makes two students one, who is then recognised by either's id, address, number or name."""
    if duplicate == student:
        raise CourseError(f"Both names are {student}'s already.")
    if groups := {duplicate, student} & group_names(gradebook).keys():
        raise CourseError(f"{groups.pop()} is a group. `course group` changes its members.")
    with transaction(gradebook) as session:
        rows = [session.get(Student, name) or Student(id=name) for name in (duplicate, student)]
        session.add_all(rows)
    if both := set.intersection(*map(_marked_by_hand, rows)):
        raise CourseError(
            f"Both have marks or comments given by hand on {', '.join(sorted(both))}. Clear those "
            "of one in Formgrader, so that it is plain which count."
        )
    back_up(course, f"Merging {duplicate} into {student}")
    for name in _assignments(course, gradebook):
        if course.submitted(duplicate, name).exists() or name in _marked_by_hand(rows[0]):
            owner = Participants(gradebook, name).owner(student)
            move_work(course, gradebook, Ledger.load(course, name), duplicate, owner)
    with transaction(gradebook) as session:
        students.absorb(session, *rows)
        students.delete_student(session, rows[0])


def remove_students(course: Course, gradebook: Gradebook, ids: Iterable[str], force: bool) -> None:
    """Takes students out of the course. Their work is set aside, and the gradebook backed up."""
    rows = {name: gradebook.db.get(Student, name) for name in ids}
    if not force and (
        marked := [name for name, row in rows.items() if row and _marked_by_hand(row)]
    ):
        raise CourseError(
            f"There are marks given by hand for {', '.join(marked)}, so no one was removed. Use "
            "`course merge` to keep them, or add --force."
        )
    back_up(course, f"Removing {', '.join(rows)}")
    for name in _assignments(course, gradebook):
        ledger = Ledger.load(course, name)
        for student in rows:
            drop_work(course, ledger, student)
    with transaction(gradebook) as session:
        for row in filter(None, rows.values()):
            students.delete_student(session, row)


def _marked_by_hand(student: Student) -> set[str]:
    """The assignments on which a person has marked the student's work."""
    return {s.assignment.name for s in student.submissions if has_hand_marks(s)}


def _assignments(course: Course, gradebook: Gradebook) -> list[str]:
    return sorted({*course.assignments, *(row.name for row in gradebook.assignments)})


def _remove_views(course: Course, assignment: str, owner: str) -> None:
    remove_folder(course.autograded(owner, assignment))
    remove_pages(course.feedback(owner, assignment))
