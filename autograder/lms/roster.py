"""Read a class list as an LMS exports it or a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from bs4 import UnicodeDammit

from autograder.errors import CourseError
from autograder.lms.people import Person, heading_key, id_key, split_name

MAX_BYTES = 10_000_000
HEADER_WITHIN = 20  # rows; titles and notes may come first
# Headings, in lower case and without spaces or punctuation.
IDS = (
    *("sisloginid", "username", "loginid", "login", "netid", "studentid", "userid", "id"),
    *("studentnumber", "idnumber", "sisuserid", "orgdefinedid"),
)
EMAILS = ("email", "emailaddress")
FULL_NAMES = ("fullname", "name", "student", "studentname")
FIRST_NAMES = ("firstname", "givenname", "forename", "first")
LAST_NAMES = ("lastname", "surname", "familyname", "last")
GROUPS = ("group", "groupname", "team", "teamname")
NO_GROUP = re.compile(r"-*|Not a member of any group.*|Member of more than one group.*")  # Moodle's
IDENTIFYING = {*IDS, *EMAILS, "identifier", "lmsuserid", "canvasuserid"}
INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\u200b\ufeff]")
KNOWN = {*IDENTIFYING, *FULL_NAMES, *FIRST_NAMES, *LAST_NAMES}


@dataclass
class Row:
    line: int
    cells: dict[str, str]  # by heading key
    person: Person


@dataclass
class Roster:
    path: Path
    headings: dict[str, str]  # as written, by key
    rows: list[Row]
    points_possible: dict[str, str]  # Canvas's row of that name

    @property
    def people(self) -> list[Person]:
        return [row.person for row in self.rows]

    @property
    def is_canvas(self) -> bool:
        """Whether this is Canvas's grade export, with names in one column or in two."""
        start = [heading.casefold() for heading in self.headings.values()][:3]
        is_split = start == ["lastname", "firstname", "id"] and "section" in self.headings
        return is_split or {"student", "id"} <= set(self.headings)

    @property
    def has_groups(self) -> bool:
        return any(key in self.headings for key in GROUPS)


def read_roster(path: Path) -> Roster:
    table, start = _find_table(path)
    header = [cell.strip() for cell in table[start]]
    keys = [heading_key(heading) for heading in header]
    if twice := {key for key in keys if key in KNOWN | {"grade", *GROUPS} and keys.count(key) > 1}:
        raise CourseError(f"{path.name} has two columns headed {twice.pop()!r}. Remove one.")
    keys = [key if keys.count(key) == 1 else f"{key}#{i}" for i, key in enumerate(keys)]
    headings = {key: heading for key, heading in zip(keys, header, strict=True) if heading}
    roster = Roster(path, headings, [], {})

    for line, values in enumerate(table[start + 1 :], start + 2):
        values = [_clean(value) for value in values]
        if not any(values) or list(map(heading_key, values)) == list(map(heading_key, header)):
            continue
        if _swallows_rows(keys, values):
            raise CourseError(
                f"{path.name}, row {line}, has a quotation mark that is never closed."
            )
        if any(values[len(keys) :]):
            raise CourseError(
                f"{path.name}, row {line}, has more cells than there are headings. "
                "Put quotation marks round any name that has a comma in it."
            )
        cells = dict.fromkeys(keys, "") | dict(zip(keys, values, strict=False))
        if "pointspossible" in (heading_key(cells.get(key, "")) for key in ("student", "lastname")):
            roster.points_possible = cells
        elif roster.is_canvas and _is_test_student(cells):
            continue
        elif person := _person(cells, roster, line):
            roster.rows.append(Row(line, cells, person))
    if not roster.rows:
        raise CourseError(f"{path.name} has headings but no students.")
    _drop_repeats(roster)
    return roster


def _find_table(path: Path) -> tuple[list[list[str]], int]:
    """The rows, split in the way that shows the most known headings, and where those are."""
    if path.stat().st_size > MAX_BYTES:
        raise CourseError(f"{path.name} is over {MAX_BYTES // 10**6} MB, too large for a roster.")
    best, table, start = 0, [], 0
    for rows in _readings(path):
        for index, row in enumerate(rows[:HEADER_WITHIN]):
            keys = set(map(heading_key, row))
            if keys & IDENTIFYING and len(keys & KNOWN) > best:
                best, table, start = len(keys & KNOWN), rows, index
    if not best:
        raise CourseError(
            f"{path.name} has no heading that identifies students. Save it as CSV or .xlsx with "
            "a column headed id, username, email or (from Moodle, in English) Identifier."
        )
    return table, start


def _readings(path: Path) -> list[list[list[str]]]:
    """Each sheet of a workbook, or the text split at each usual separator."""
    content = path.read_bytes()
    try:
        if content.startswith(b"PK\x03\x04"):
            import pandas as pd

            sheets = pd.read_excel(
                io.BytesIO(content),
                None,
                header=None,
                dtype=str,
                na_filter=False,
                engine="openpyxl",
            )
            return [sheet.to_numpy().tolist() for sheet in sheets.values()]
        text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
        return [
            list(csv.reader(io.StringIO(text, newline=""), delimiter=d, skipinitialspace=True))
            for d in ",;\t|"
        ]
    except Exception as error:  # openpyxl's errors share no base class
        raise CourseError(f"Cannot read {path.name} ({error}). Save it as CSV in UTF-8.") from error


def _is_test_student(cells: dict[str, str]) -> bool:
    """Whether a row is the one that Canvas adds for its Student View."""
    name = "".join(cells.get(key, "") for key in ("student", "lastname", "firstname"))
    return heading_key(name) in ("studenttest", "teststudent") and not cells.get("sisuserid")


def _swallows_rows(keys: list[str], values: list[str]) -> bool:
    """Whether an open quote took in later rows. Only a comment may run over several lines."""
    last = len(values) - 1
    return any(
        re.search("[\r\n].*[,;\t|]", value) and (key in KNOWN or index == last < len(keys) - 1)
        for index, (key, value) in enumerate(zip(keys, values, strict=False))
    )


def _clean(value: str) -> str:
    value = INVISIBLE.sub("", unicodedata.normalize("NFC", value)).strip()
    return re.sub(r"^'(?=[-=+@\d])", "", value)  # how a spreadsheet marks a cell as text


def _person(cells: dict[str, str], roster: Roster, line: int) -> Person | None:
    def first(keys: tuple[str, ...]) -> str:
        return " ".join(next(filter(None, map(cells.get, keys)), "").split())

    where = f"{roster.path.name}, row {line}"
    lms_key = (
        "id" if roster.is_canvas else "canvasuserid" if "canvasuserid" in cells else "lmsuserid"
    )
    numbers = {key: _identifier(cells.get(key, ""), where) for key in (*IDS, lms_key)}
    participant = ""
    if identifier := cells.get("identifier"):
        if not (match := re.fullmatch(r"\D*(\d+)", identifier)):
            raise CourseError(f"{where}: {identifier!r} should look like 'Participant 123'.")
        participant = match[1]
    names = {"first_name": first(FIRST_NAMES), "last_name": first(LAST_NAMES)}
    if not all(names.values()) and first(FULL_NAMES):
        names = split_name(first(FULL_NAMES))
    group = "" if NO_GROUP.fullmatch(first(GROUPS)) else first(GROUPS)
    lms_id = numbers.pop(lms_key)
    ids = tuple(filter(None, numbers.values()))
    person = Person(ids, lms_id, participant, email=first(EMAILS), group=group, **names)
    filled = [value for value in cells.values() if value]
    if len(filled) == 1 < len(cells) and ids and " " in ids[0]:
        raise CourseError(f"{where}: {ids[0]!r} is a note, not a student. Delete the row.")
    if ids or lms_id or participant or person.email:
        return person
    if person.name:
        raise CourseError(f"{where}: {person.name!r} has no id. Add one, or delete the row.")
    return None  # such as Canvas's row of posting policies


def _identifier(value: str, where: str) -> str:
    value = re.sub(r'^#|^="(.*)"$', r"\1", value)  # Brightspace's prefix; Excel's text formula
    if value.strip("-") and not heading_key(value):
        raise CourseError(f"{where}: {value!r} is not an id. Correct it, or delete the row.")
    if re.fullmatch(r"\d([.,]\d+)?[Ee]\+\d+", value):
        raise CourseError(
            f"{where}: a spreadsheet has rounded an id to {value}. "
            "Export the roster again, or format that column as text."
        )
    if re.fullmatch(r"\d{1,3}([,.'\s]\d{3})+", value):
        return re.sub(r"\D", "", value)
    return re.sub(r"^(\d+)[.,]00?$", r"\1", value) if value.strip("-") else ""


def _drop_repeats(roster: Roster) -> None:
    """Keeps one row for a student listed in several sections, and refuses a shared id."""
    seen: dict[str, Row] = {}
    for row in roster.rows:
        person = row.person
        key = person.participant or person.lms_id or next(iter(person.ids), person.email)
        earlier = seen.setdefault(id_key(key), row)
        if earlier.person != person:
            raise CourseError(
                f"{roster.path.name}: rows {earlier.line} and {row.line} have the same id, "
                f"{key!r}, but other details differ. Correct or delete one."
            )
    roster.rows = list(seen.values())
