"""Adds the people of a roster or a download to the gradebook, in the caller's transaction."""

from collections import defaultdict
from collections.abc import Sequence

from nbgrader.api import Gradebook, Student

from autograder.course import Course
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.participants import Participants
from autograder.gradebook.students import aliases, enrolled, full_name
from autograder.gradebook.tables import Alias
from autograder.lms.downloads.upload import MOODLE
from autograder.lms.identity import identify
from autograder.lms.people import Person, id_key, loose_key, new_id, without_tags
from autograder.lms.roster import Roster


class Enrolment:
    """Matches and enrols people, and notes those whom a person should look at."""

    def __init__(self, gradebook: Gradebook, numbers: dict[str, str]) -> None:
        """`numbers` has the student behind each of Moodle's participant numbers."""
        self._gradebook, self.numbers = gradebook, numbers
        self.new: set[str] = set()
        self.remarks: dict[str, list[str]] = defaultdict(list)  # by student id

    def match(self, people: Sequence[Person]) -> list[str | None]:
        records = [*enrolled(self._gradebook), *aliases(self._gradebook)]
        return identify(people, records, self.numbers)

    def enrol(
        self, people: Sequence[Person], found: Sequence[str | None], *, rename: bool
    ) -> list[str]:
        """Adds those not found, and fills in what is new of the rest. Returns everyone's id.

        A roster may `rename` a student; a file name, which mangles names, may not.
        """
        students = {student.id: student for student in self._gradebook.students}
        by_email = {id_key(s.email): s.id for s in students.values() if s.email}
        ids = self._with_new_students(people, found, students)
        for person, student in zip(people, map(students.__getitem__, ids), strict=True):
            if person.name and (rename or not full_name(student)):
                student.first_name = without_tags(person.first_name)
                student.last_name = without_tags(person.last_name)
            other = by_email.get(id_key(person.email), student.id)
            if other != student.id and student.id not in self.new and not student.email:
                self._suggest_merge(student.id, other)
            else:
                student.email = without_tags(person.email) or student.email
            student.lms_user_id = student.lms_user_id or person.lms_id or None
            if person.participant:
                self.numbers[person.participant] = student.id
        self._gradebook.db.flush()
        return ids

    def _with_new_students(
        self, people: Sequence[Person], found: Sequence[str | None], students: dict[str, Student]
    ) -> list[str]:
        """Everyone's id, once a student is added to `students` for each who was not found."""
        used = {name.casefold() for name in students}  # folder names may ignore case
        unclaimed = enrolled(self._gradebook) if None in found else []
        claimed = set(found)
        alike = {
            loose_key(text): student.id
            for student in unclaimed
            for text in (student.id, full_name(student))
            if text and student.id not in claimed
        }
        ids = dict(enumerate(found))
        # Sorted, so that namesakes get the same ids however a list is ordered.
        for i in sorted((i for i in ids if not ids[i]), key=lambda i: _precedence(people[i])):
            person = people[i]
            ids[i] = name = new_id(person, used)
            students[name] = Student(id=name)
            self._gradebook.db.add(students[name])
            self.new.add(name)
            if person.ids and person.ids[0] != name:
                self._gradebook.db.add(Alias(student_id=name, id=person.ids[0]))
            keys = map(loose_key, (person.name, *person.ids))
            if other := next((alike[key] for key in keys if key and key in alike), None):
                self._suggest_merge(name, other)
        return [str(name) for name in ids.values()]

    def _suggest_merge(self, student: str, other: str) -> None:
        self.remarks[student].append(f"If this is {other}, run `course merge {student} {other}`.")


def _precedence(person: Person) -> tuple[object, ...]:
    """Puts first those whose own id needs no rewriting, so that they keep it."""
    is_rewritten = person.ids[:1] != (new_id(person, set()),)
    return is_rewritten, person.participant.zfill(20), person.ids, person.email


def moodle_numbers(
    course: Course, participants: Participants, gradebook: Gradebook, roster: Roster | None
) -> dict[str, str]:
    """The student behind each participant number that is known for an assignment."""
    numbers = Ledger.load(course, participants.assignment).senders(MOODLE)
    numbers |= {row.number: name for name, row in participants.rows.items() if row.number}
    # Collected with no worksheet, a group's folder passes for a student's, but its number is not.
    groups = {loose_key(person.group) for person in roster.people if person.group} if roster else ()
    students = gradebook.students if groups else ()
    mistaken = {student.id for student in students if loose_key(full_name(student)) in groups}
    mistaken |= participants.groups.keys()
    return {number: name for number, name in numbers.items() if name not in mistaken}


def enrolment_for(
    course: Course, gradebook: Gradebook, roster: Roster, assignments: Sequence[str] = ()
) -> Enrolment:
    """An enrolment that knows the numbers of these assignments, or else of any on the roster."""
    numbers: dict[str, str] = {}
    for assignment in assignments or course.assignments:
        numbers |= moodle_numbers(course, Participants(gradebook, assignment), gradebook, roster)
    listed = {person.participant for person in roster.people}
    return Enrolment(gradebook, {n: s for n, s in numbers.items() if assignments or n in listed})


def match_roster(course: Course, roster: Roster, assignments: list[str]) -> list[str | None]:
    """The student id for each row. It enrols no one."""
    with open_gradebook(course) as gradebook:
        return enrolment_for(course, gradebook, roster, assignments).match(roster.people)
