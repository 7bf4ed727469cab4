"""A person as a roster or a download names them, and the forms in which names are compared."""

import re
import unicodedata
from dataclasses import dataclass

from autograder.files import text_digest


@dataclass(frozen=True)
class Person:
    ids: tuple[str, ...] = ()  # usernames and student numbers, the best for a folder name first
    lms_id: str = ""  # the LMS's own number for the user
    participant: str = ""  # Moodle's number, which holds for one assignment only
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    group: str = ""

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


def id_key(identifier: str) -> str:
    """An id in the form to compare: spreadsheets drop leading zeros, and LMSs change case."""
    return (identifier.lstrip("0") or "0") if identifier.isdigit() else identifier.casefold()


def heading_key(heading: str) -> str:
    """The letters and digits, in lower case."""
    return re.sub(r"[\W_]+", "", heading).casefold()


def name_key(name: str) -> str:
    """A name without its case and punctuation. Accents and the order of words tell people apart."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", name).casefold()))


def loose_key(name: str) -> str:
    """The same for 'García José' and 'Jose Garcia': enough for a hint, and never for a match."""
    return " ".join(sorted(name_key(_unaccented(name)).split()))


def folder_name(text: str) -> str:
    """The text without anything special to a path, a glob or a page."""
    return re.sub(r"[^\w.@+-]+", "-", re.sub("['’]", "", text))[:60].strip("-.@").lstrip("+-.@")


def _as_id(text: str) -> str:
    """An id that can name a folder. If it lost more than spaces, a digest keeps it distinct."""
    name = folder_name(text)
    return f"{name}-{text_digest(text)[:4]}" if name and name != "-".join(text.split()) else name


def _unaccented(text: str) -> str:
    letters = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", letters)


def new_id(person: Person, used: set[str]) -> str:
    """An id that is not yet in `used`, to which it is added."""
    given = (*person.ids, person.lms_id, person.email.partition("@")[0])
    numbered = person.participant and f"participant {person.participant}"
    made_up = map(folder_name, (_unaccented(person.name).lower(), numbered))
    base = next(filter(None, (*map(_as_id, given), *made_up)), "student")
    name, count = base, 1
    while name.casefold() in used:
        count += 1
        name = f"{base}-{count}"
    used.add(name.casefold())
    return name


def without_tags(text: str) -> str:
    """Replaces angle brackets, because Formgrader writes names into its pages unescaped."""
    return text.replace("<", "‹").replace(">", "›")
