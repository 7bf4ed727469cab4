"""Decide which student in the gradebook a roster row or an LMS download means."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TYPE_CHECKING

from autograder.errors import CourseError

if TYPE_CHECKING:
    from nbgrader.api import Gradebook, Student


@dataclass(frozen=True)
class Person:
    ids: tuple[str, ...] = ()  # usernames and student numbers, the best for a folder name first
    lms_id: str = ""  # the LMS's own number for the user
    participant: str = ""  # Moodle's number, which holds for one assignment only
    first_name: str = ""
    last_name: str = ""
    email: str = ""

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


def split_name(name: str) -> dict[str, str]:
    """The first and last name in 'Doe, Jane' or 'Jane Doe'. A suffix like Jr. stays last."""
    name = " ".join(name.split())
    suffix = re.search(r",? (Jr|Sr|II|III|IV)\.?$", name)
    ending = suffix[0] if suffix else ""
    last, comma, first = name.removesuffix(ending).rpartition(",")
    if not comma:
        first, _, last = name.removesuffix(ending).rpartition(" ")
    return {"first_name": first.strip(), "last_name": last.strip() + ending}


def identify(
    people: Sequence[Person], students: Iterable[Student], participants: dict[str, str]
) -> list[str | None]:
    """Each person's student id, or None. No student is given to two people.

    Numbers and addresses come first. A name counts only if it is unique on both sides, and
    nothing else that is known of the two says that they differ.
    """
    known = {student.id: student for student in students}
    index: dict[tuple[str, str], list[str]] = defaultdict(list)
    for student in known.values():
        name = _name_key(f"{student.first_name or ''} {student.last_name or ''}")
        index["lms", id_key(student.lms_user_id or "")].append(student.id)
        index["exact", student.id].append(student.id)
        index["id", id_key(student.id)].append(student.id)
        index["email", id_key(student.email or "")].append(student.id)
        index["name", name].append(student.id)
    for participant, student_id in participants.items():
        index["participant", participant].append(student_id)
    numbered = set(participants.values())

    found: list[str | None] = [None] * len(people)
    taken: set[str] = set()
    for kind in ("participant", "lms", "email", "exact", "id", "name"):
        waiting = {i: _keys(p, kind) for i, p in enumerate(people) if found[i] is None}
        claims = Counter(key for keys in waiting.values() for key in set(keys))
        for i, keys in waiting.items():
            for key in keys:
                owners = [s for s in index.get((kind, key), []) if s in known and s not in taken]
                unique = key and claims[key] == len(owners) == 1
                if unique and not _differ(people[i], known[owners[0]], kind, numbered):
                    found[i] = owners[0]
                    taken.add(owners[0])
                    break
    return found


def enrol(
    gradebook: Gradebook, people: Sequence[Person], found: Sequence[str | None], *, rename: bool
) -> list[str]:
    """Add those not found, and fill in what is new of the rest. Returns everyone's id.

    A roster may `rename` a student; a file name, which mangles names, may not.
    """
    from nbgrader.api import Student

    students = {student.id: student for student in gradebook.students}
    used = {name.casefold() for name in students}  # folder names may ignore case
    ids = []
    for person, student_id in zip(people, found, strict=True):
        if student_id is None:
            student_id = new_id(person, used)
            students[student_id] = Student(id=student_id)
            gradebook.db.add(students[student_id])
        student = students[student_id]
        if person.name and (rename or not (student.first_name or student.last_name)):
            student.first_name = _without_tags(person.first_name)
            student.last_name = _without_tags(person.last_name)
        student.email = _without_tags(person.email) or student.email
        student.lms_user_id = person.lms_id or student.lms_user_id
        ids.append(student_id)
    gradebook.db.commit()
    return ids


def find_student(gradebook: Gradebook, typed: str, submitters: Collection[str]) -> str:
    """The id of the student whose id, address or name an instructor typed."""
    if typed in submitters:  # work from the exchange enrols no one until it is graded
        return typed
    if found := identify([Person((typed,), last_name=typed)], gradebook.students, {})[0]:
        return found
    close = get_close_matches(typed, [student.id for student in gradebook.students])
    raise CourseError(
        f"{typed!r} is not exactly one student's id, address or name. "
        + (f"Did you mean {' or '.join(close)}? " if close else "")
        + "`course roster` lists the class, and `course roster FILE` adds to it."
    )


def id_key(identifier: str) -> str:
    """An id in the form to compare: spreadsheets drop leading zeros, and LMSs change case."""
    return (identifier.lstrip("0") or "0") if identifier.isdigit() else identifier.casefold()


def _differ(person: Person, student: Student, matched_by: str, numbered: set[str]) -> bool:
    """Whether two who match are known to be different people. `numbered` have a Moodle number."""
    pairs = [(person.lms_id, student.lms_user_id)]
    if matched_by == "name":
        if person.participant and student.id in numbered:
            return True
        pairs.append((person.email, student.email))
        has_username = person.ids and " " not in person.ids[0] and not person.participant
        id_was_made_up = _name_key(student.id) == _name_key(person.name)
        if has_username and not id_was_made_up and student.id != student.lms_user_id:
            return True
    return any(ours and theirs and id_key(ours) != id_key(theirs) for ours, theirs in pairs)


def _keys(person: Person, kind: str) -> list[str]:
    ids = [*person.ids, person.lms_id, person.email, person.email.partition("@")[0]]
    return {
        "participant": [person.participant],
        "lms": [id_key(key) for key in ([person.lms_id] if person.lms_id else person.ids)],
        "email": [id_key(key) for key in (person.email, *person.ids)],
        "exact": ids,
        "id": [id_key(folder_name(key)) for key in ids],
        "name": [_name_key(person.name)],
    }[kind]


def _name_key(name: str) -> str:
    """The same for 'García, José' and 'Jose Garcia', and for O'Neil and ONeil."""
    plain = re.sub("['’]", "", _unaccented(name))
    return " ".join(sorted(re.findall(r"[^\W_]+", plain.casefold())))


def folder_name(text: str) -> str:
    """The text without anything special to a path, a glob, a page or nbgrader's exchange."""
    plain = re.sub("['’]", "", _unaccented(text))
    return re.sub(r"[^\w.@-]+", "-", plain)[:60].strip("-.@")


def _unaccented(text: str) -> str:
    letters = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", letters)


def new_id(person: Person, used: set[str]) -> str:
    """An id that is not yet in `used`, to which it is added."""
    choices = (*person.ids, person.lms_id, person.email.partition("@")[0], person.name.lower())
    base = next(filter(None, map(folder_name, choices)), "student")
    name, count = base, 1
    while name.casefold() in used:
        count += 1
        name = f"{base}-{count}"
    used.add(name.casefold())
    return name


def _without_tags(text: str) -> str:
    """Replaces angle brackets, because Formgrader writes names into its pages unescaped."""
    return text.replace("<", "‹").replace(">", "›")
