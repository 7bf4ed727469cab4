"""Decides whose each sender's work is, and enrols the students and groups that a download shows."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from nbgrader.api import Gradebook
from sqlalchemy import select

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.deadlines import grant_lms_extensions
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.participants import Participants
from autograder.gradebook.tables import Group, Participant
from autograder.lms.downloads.upload import BLACKBOARD, GRADESCOPE, MOODLE, PLAIN, Upload
from autograder.lms.enrolment import Enrolment, moodle_numbers
from autograder.lms.groups import set_groups
from autograder.lms.placing import Version
from autograder.lms.roster import Roster
from autograder.lms.worksheet import Worksheet

STRANGER = "Matches no one in the class list, so was added as new."


def senders_by_owner(owners: dict[str, str]) -> dict[str, list[str]]:
    senders = defaultdict(list)
    for sender, owner in owners.items():
        senders[owner].append(sender)
    return senders


class Owners:
    """Finds or enrols owners in the caller's transaction, so a kill leaves all of them or none."""

    def __init__(
        self, course: Course, gradebook: Gradebook, ledger: Ledger, roster: Roster | None
    ) -> None:
        self._course, self._gradebook, self._ledger = course, gradebook, ledger
        self.participants = Participants(gradebook, ledger.assignment)
        numbers = moodle_numbers(course, self.participants, gradebook, roster)
        self.enrolment = Enrolment(gradebook, numbers)

    def enrol_roster(self, roster: Roster, use_groups: bool) -> None:
        people = roster.people
        ids = self.enrolment.enrol(people, self.enrolment.match(people), rename=True)
        if use_groups and roster.has_groups:
            names = {student: person.group for student, person in zip(ids, people, strict=True)}
            set_groups(self._course, self._gradebook, self.participants, names)
        self._keep_numbers()

    def dissolve_groups(self) -> None:
        alone = dict.fromkeys(self.participants.rows, "")
        set_groups(self._course, self._gradebook, self.participants, alone)

    def grant_extensions(self, worksheet: Worksheet) -> None:
        for number, submission in worksheet.by_number.items():
            if submission.extended_until:
                row = self.participants.of(self.enrolment.numbers[number])
                row.extended_until = submission.extended_until
        grant_lms_extensions(self._gradebook, self.participants)

    def of(self, layout: str, senders: dict[str, Upload]) -> dict[str, str]:
        """The student or group that owns each sender's work. Enrols those who are new."""
        groups = self.participants.groups
        named = {name.casefold(): group for group, name in groups.items()}
        owners = {
            s: named[upload.group.casefold()] for s, upload in senders.items() if upload.group
        }
        owners |= {sender: sender for sender in senders if layout == PLAIN and sender in groups}
        students = self._students(layout, {s: u for s, u in senders.items() if s not in owners})
        if layout == GRADESCOPE:
            return self._partnered(senders, students)
        self._adopt_mistaken_groups(layout, senders, owners)
        return owners | {s: self.participants.owner(ids[0]) for s, ids in students.items()}

    def refuse_tutorial_groups(
        self, owners: dict[str, str], work: Callable[[str], Hashable]
    ) -> None:
        """Refuses groups whose members mostly handed in work of their own."""
        groups = self.participants.groups
        senders = [own for owner, own in senders_by_owner(owners).items() if owner in groups]
        counts = (len(set(map(work, own))) for own in senders if len(own) > 1)
        if sum(n for n in counts if n > 1) > max(2, sum(map(len, senders)) / 2):
            raise CourseError(
                "The students are listed in groups, but most handed in work of their own, so "
                "nothing was collected. Add --no-groups to grade each alone, or --groups to grade "
                "the latest work of each group for all its members."
            )

    def numbers_elsewhere(self) -> dict[str, str]:
        """The other assignment to which each known participant number belongs."""
        query = select(Participant).where(Participant.assignment != self._ledger.assignment)
        rows = self._gradebook.db.scalars(query)
        return {row.number: row.assignment for row in rows if row.number}

    def _students(self, layout: str, senders: dict[str, Upload]) -> dict[str, list[str]]:
        has_class = bool(self._gradebook.students)
        people = list(dict.fromkeys(p for upload in senders.values() for p in upload.people))
        found = self.enrolment.match(people)
        if layout == BLACKBOARD:  # whose usernames format 1 rewrote, keeping no alias
            earlier = self._ledger.senders(layout)
            earlier = {
                s: name for s, name in earlier.items() if name not in self.participants.groups
            }
            found = [known or earlier.get(p.ids[0]) for p, known in zip(people, found, strict=True)]
        ids = self.enrolment.enrol(people, found, rename=False)
        for student, known in zip(ids, found, strict=True):
            if has_class and not known:
                self.enrolment.remarks[student].insert(0, STRANGER)
        self._keep_numbers()
        by_person = dict(zip(people, ids, strict=True))
        return {sender: [by_person[p] for p in upload.people] for sender, upload in senders.items()}

    def _keep_numbers(self) -> None:
        for number, student in self.enrolment.numbers.items():
            self.participants.of(student).number = number

    def _partnered(
        self, senders: dict[str, Upload], students: dict[str, list[str]]
    ) -> dict[str, str]:
        """Groups Gradescope's submitters, but for any whose work on file is later."""
        names, joining = dict[str, str](), {}
        for sender, ids in students.items():
            joining[sender] = [s for s in ids if not self._has_later_work(s, senders[sender])]
            name = " & ".join(sorted(set(ids))) if len(set(ids)) > 1 else ""
            if name or joining[sender] and self._has_partners_of_record(ids[0]):
                names |= dict.fromkeys(joining[sender], name)
        set_groups(self._course, self._gradebook, self.participants, names)
        return {s: self.participants.owner((joining[s] or ids)[0]) for s, ids in students.items()}

    def _has_partners_of_record(self, student: str) -> bool:
        """Whether a student's group is one that Gradescope made, and not a roster."""
        name = self.participants.groups.get(self.participants.owner(student), "")
        return student in name.split(" & ")

    def _has_later_work(self, student: str, upload: Upload) -> bool:
        folder = self._course.submitted(self.participants.owner(student), self._ledger.assignment)
        held = Version.on_file(self._course, folder, 0).time
        return bool(held and upload.time and held > upload.time)

    def _adopt_mistaken_groups(
        self, layout: str, senders: dict[str, Upload], owners: dict[str, str]
    ) -> None:
        """Turns a student made from a group's folder, for want of a worksheet, into that group."""
        receipts = self._ledger.receipts.items() if layout == MOODLE else ()
        holders = {receipt.return_prefix: name for name, receipt in receipts}
        known = {*self.participants.groups, *self.enrolment.numbers.values()}
        for sender, group in owners.items():
            holder = holders.get(senders[sender].return_prefix)
            if holder and holder not in known:
                name = self.participants.groups[holder] = f"{holder}, taken for a student"
                self._gradebook.db.add(Group(id=holder, name=name))
                row = self.participants.of(holder)
                row.group_id, row.number = group, None
