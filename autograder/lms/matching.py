"""Match a class list or a download to the gradebook, with what earlier downloads showed."""

from autograder.course import Course
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.ledger import Ledger
from autograder.lms.downloads.upload import MOODLE
from autograder.lms.people import Person, enrol, identify
from autograder.lms.roster import Roster


def match_roster(course: Course, roster: Roster, assignments: list[str]) -> list[str | None]:
    """The student id for each row."""
    participants: dict[str, str] = {}
    for assignment in assignments or course.assignments:
        participants |= Ledger.load(course, assignment).senders(MOODLE)
    listed = {person.participant for person in roster.people}
    if not assignments:  # numbers from other assignments say nothing about these people
        participants = {number: s for number, s in participants.items() if number in listed}
    with open_gradebook(course) as gradebook:
        return identify(roster.people, gradebook.students, participants)


def enrol_senders(
    course: Course, ledger: Ledger, layout: str, senders: dict[str, Person], roster: Roster | None
) -> tuple[dict[str, str], set[str]]:
    """The student id of each sender, and the senders that a class list lacks."""
    with open_gradebook(course) as gradebook:
        participants = ledger.senders(MOODLE)
        if roster:
            found = identify(roster.people, gradebook.students, participants)
            ids = enrol(gradebook, roster.people, found, rename=True)
            participants |= {
                p.participant: i for p, i in zip(roster.people, ids, strict=True) if p.participant
            }
        enrolled, people = gradebook.students, list(senders.values())
        found = identify(people, enrolled, participants)
        earlier = ledger.senders(layout)
        found = [earlier.get(sender, known) for sender, known in zip(senders, found, strict=True)]
        ids = enrol(gradebook, people, found, rename=False)
    strangers = {s for s, known in zip(senders, found, strict=True) if enrolled and known is None}
    return dict(zip(senders, ids, strict=True)), strangers
