"""Who is in which group for an assignment, and what is particular to each of them."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from nbgrader.api import Assignment, Gradebook, Student
from sqlalchemy import select

from autograder.gradebook.tables import Group, Participant


class Participants:
    """One assignment's participant rows. It writes within the caller's transaction."""

    def __init__(self, gradebook: Gradebook, assignment: str) -> None:
        self._session, self.assignment = gradebook.db, assignment
        query = select(Participant).filter_by(assignment=assignment)
        self.rows = {row.student_id: row for row in self._session.scalars(query)}
        self.groups = group_names(gradebook)

    def of(self, student: str) -> Participant:
        """The student's row, which is added if they have none."""
        if student not in self.rows:
            self.rows[student] = Participant(assignment=self.assignment, student_id=student)
            self._session.add(self.rows[student])
        return self.rows[student]

    def owner(self, student: str) -> str:
        """Under whose id a student's work is kept and graded: their group's, or their own."""
        return (student in self.rows and self.rows[student].group_id) or student

    def members(self) -> dict[str, list[str]]:
        """The students of each group that has any, in order of id."""
        members = defaultdict(list)
        for student, row in sorted(self.rows.items()):
            if row.group_id and student not in self.groups:
                members[row.group_id].append(student)
        return dict(members)


def group_names(gradebook: Gradebook) -> dict[str, str]:
    """The name of every group in the course, by its id."""
    return {group.id: group.name for group in gradebook.db.scalars(select(Group))}


@dataclass(frozen=True)
class Arrangement:
    """What sets one student's or group's total apart from the marks on the work."""

    adjustment: float = 0.0
    reason: str = ""
    own_due: datetime | None = None  # a member's, by an extension
    members: list[tuple[Student, Arrangement]] = field(default_factory=list)
    is_group: bool = False


def arrangements(gradebook: Gradebook, assignment: Assignment) -> dict[str, Arrangement]:
    """The arrangement of each group, and of each student who is in none. Most have the default."""
    participants = Participants(gradebook, assignment.name)
    found: dict[str, Arrangement] = defaultdict(Arrangement)
    members = participants.members()
    students = {student.id: student for student in gradebook.students} if members else {}
    extended = {s.student_id: s.duedate for s in assignment.submissions if members and s.extension}
    for name, row in participants.rows.items():
        found[name] = Arrangement(row.adjustment or 0.0, row.reason or "", extended.get(name))
    for group in participants.groups:
        own = [(students[name], found[name]) for name in members.get(group, ()) if name in students]
        dues = [member.own_due for _, member in own if member.own_due]
        shared = min(dues) if own and len(dues) == len(own) else None
        found[group] = Arrangement(found[group].adjustment, found[group].reason, shared, own, True)
    return found
