"""Decides, on evidence alone, which student in the gradebook a person is."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches

from nbgrader.api import Gradebook, Student

from autograder.errors import CourseError
from autograder.gradebook.participants import group_names
from autograder.gradebook.students import aliases, full_name
from autograder.gradebook.tables import Alias
from autograder.lms.people import Person, id_key, loose_key, name_key

type Record = Student | Alias

EVIDENCE = ("participant", "lms", "email", "exact", "id", "mailbox", "name")  # the strongest first


def identify(
    people: Sequence[Person], records: Iterable[Record], participants: dict[str, str]
) -> list[str | None]:
    """Each person's student id, or None. No record is given to two people.

    Numbers and addresses come first. A name counts only if it is unique on both sides, and
    nothing else that is known of the two says that they differ.
    """
    index = _index(list(records), participants)
    numbered = set(participants.values())
    found: list[str | None] = [None] * len(people)
    taken: set[Record] = set()
    for kind in EVIDENCE:
        waiting = {i: _keys(p, kind) for i, p in enumerate(people) if found[i] is None}
        claims = Counter(key for keys in waiting.values() for key in set(keys))
        for i, keys in waiting.items():
            for key in (key for key in keys if key and claims[key] == 1):
                match [record for record in index.get((kind, key), ()) if record not in taken]:
                    case [record] if not _differ(people[i], record, kind, numbered):
                        found[i] = _owner(record)
                        taken.add(record)
                        break
    return found


def find_student(gradebook: Gradebook, typed: str, submitters: Collection[str] = ()) -> str:
    """The id of the student or group whose id, address or name an instructor typed."""
    if typed in submitters:  # work from the exchange enrols no one until it is graded
        return typed
    records = [*gradebook.students, *aliases(gradebook)]
    if found := identify([Person((typed,), last_name=typed)], records, {})[0]:
        return found
    for group, name in group_names(gradebook).items():
        if name.casefold() == typed.casefold():
            return group
    close = get_close_matches(typed, [student.id for student in gradebook.students])
    raise CourseError(
        f"{typed!r} is not exactly one student's id, address or name. "
        + (f"Did you mean {' or '.join(close)}? " if close else "")
        + "`course roster` lists the class, and `course roster FILE` adds to it."
    )


def _owner(record: Record) -> str:
    return record.student_id if isinstance(record, Alias) else record.id


def _index(
    records: list[Record], participants: dict[str, str]
) -> dict[tuple[str, str], list[Record]]:
    """The records that each kind of evidence, with each value, points to."""
    students = {record.id: record for record in records if isinstance(record, Student)}
    index = defaultdict(list)
    for record in (record for record in records if _owner(record) in students):
        index["lms", id_key(record.lms_user_id or "")].append(record)
        index["email", id_key(record.email or "")].append(record)
        index["exact", record.id].append(record)
        index["id", id_key(record.id)].append(record)
        index["mailbox", id_key(record.id)].append(record)
        index["name", name_key(full_name(record))].append(record)
    for number, student in participants.items():
        index["participant", number] += [students[student]] if student in students else []
    return index


def _keys(person: Person, kind: str) -> list[str]:
    ids = [*person.ids, person.lms_id, person.email]
    match kind:
        case "participant":
            return [person.participant]
        case "lms":
            return [id_key(key) for key in ([person.lms_id] if person.lms_id else person.ids)]
        case "email":
            return [id_key(key) for key in (person.email, *person.ids)]
        case "exact":
            return ids
        case "id":
            return [id_key(key) for key in ids]
        case "mailbox":
            return [id_key(person.email.partition("@")[0])]
    return [name_key(person.name)]


def _differ(person: Person, record: Record, matched_by: str, numbered: set[str]) -> bool:
    """Whether two who match are known to be different people. `numbered` have a Moodle number."""
    pairs = [(person.lms_id, record.lms_user_id)]
    if matched_by in ("mailbox", "name"):
        pairs.append((person.email, record.email))
    if matched_by == "name":
        if person.participant and _owner(record) in numbered:
            return True
        has_username = person.ids and " " not in person.ids[0] and not person.participant
        id_was_made_up = loose_key(record.id) in map(loose_key, (person.name, *person.ids))
        if has_username and not id_was_made_up and record.id != record.lms_user_id:
            return True
    return any(ours and theirs and id_key(ours) != id_key(theirs) for ours, theirs in pairs)
