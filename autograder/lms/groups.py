"""Forms an assignment's groups, each of which owns its members' work."""

from collections.abc import Iterable, Mapping

from nbgrader.api import Gradebook, Student

from autograder.course import Course
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.participants import Participants
from autograder.gradebook.tables import Group
from autograder.lms.delivery import remove_pages
from autograder.lms.people import Person, new_id, without_tags
from autograder.lms.transfer import drop_work, move_work

SEVERAL = "Several members handed in different work. The latest is graded, if that is known."


def set_groups(
    course: Course, gradebook: Gradebook, participants: Participants, names: Mapping[str, str]
) -> None:
    """Puts each student in the group named, or in none for an empty name.

    It writes in the caller's transaction; `settle_work` must follow.
    """
    ids = _group_ids(gradebook, participants, names.values())
    successors: dict[str, str] = {}
    for student, name in names.items():
        old, new = participants.owner(student), ids.get(name.casefold(), student)
        if old != new:
            remove_pages(course.feedback(student, participants.assignment))
            participants.of(student).group_id = None if new == student else new
            successors[old] = new if successors.get(old, new) == new else ""
    members = participants.members()
    for group in participants.groups:
        # A group whose members all went to one other has been renamed, and its work follows them.
        if group in members and group in participants.rows:
            participants.rows[group].group_id = None
        elif group not in members and successors.get(group) in members:
            participants.of(group).group_id = successors[group]


def settle_work(course: Course, gradebook: Gradebook, ledger: Ledger) -> list[str]:
    """Moves members' work to their group, and sets aside that of groups with no one left.

    Returns the groups in which several had work of their own.
    """
    participants = Participants(gradebook, ledger.assignment)
    members, crowded = participants.members(), []
    owners = {name: participants.owner(name) for name in course.submitters(ledger.assignment)}
    for name, owner in owners.items():
        if owner != name and owner in members:
            crowded += [owner] * course.submitted(owner, ledger.assignment).exists()
            move_work(course, gradebook, ledger, name, owner)
        elif name in participants.groups and name not in members:
            drop_work(course, ledger, name)
    return sorted(set(crowded))


def _group_ids(
    gradebook: Gradebook, participants: Participants, names: Iterable[str]
) -> dict[str, str]:
    """The id of each group by its name in lower case, adding those that are new."""
    ids = {name.casefold(): group for group, name in participants.groups.items()}
    used = {student.id.casefold() for student in gradebook.students}
    for name in sorted(set(filter(None, names))):
        group = ids.get(name.casefold())
        if not group:
            plain = name.lower().removeprefix("group").strip() or name.lower()
            ids[name.casefold()] = group = new_id(Person(last_name=f"group {plain}"), used)
            participants.groups[group] = name
            gradebook.db.add(Group(id=group, name=name))
        if not gradebook.db.get(Student, group):
            gradebook.db.add(Student(id=group, last_name=without_tags(name)))
    gradebook.db.flush()
    return ids
