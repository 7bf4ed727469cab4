"""What a marker must know of an answer that its cell doesn't show."""

from html import escape
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from autograder.gradebook.tables import Basis, EarlierMark
from autograder.notebooks.answers import MAX_TEXT, Answer
from autograder.reports.graded_folder import is_served

MOST_SHOWN = 20  # of each kind, for one answer


def notes_on(answer: Answer, basis: Basis, earlier: list[EarlierMark], submitted: Path) -> str:
    """HTML on text written elsewhere, files handed in, and marks from before a change."""
    notes = [
        f"<p>Written outside the answer's cell:</p>{_text(text)}"
        for text in answer.elsewhere[:MOST_SHOWN]
    ]
    notes += [_document(path, submitted) for path in answer.documents[:MOST_SHOWN]]
    others = (entry for entry in earlier[-MOST_SHOWN:] if entry.basis != basis)
    notes += [_earlier(list(run), basis) for _, run in groupby(others, lambda e: e.basis.digest)]
    return "".join(notes)


def _text(text: str) -> str:
    return f'<pre style="white-space:pre-wrap;word-break:normal">{escape(text[:MAX_TEXT])}</pre>'


def _document(path: Path, submitted: Path) -> str:
    name = path.relative_to(submitted).as_posix()
    shown = escape(name.encode(errors="replace").decode())
    if is_served(path):
        address = quote(name, errors="surrogateescape")
        return f'<p>Also handed in: <a href="./{address}" target="_blank">{shown}</a></p>'
    text = ""
    if path.suffix.lower() in (".txt", ".md", ".tex"):
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = _text(file.read(MAX_TEXT))
    return f"<p>Also handed in, in the student's submitted folder: {shown}</p>{text}"


def _earlier(entries: list[EarlierMark], now: Basis) -> str:
    """What one earlier state of the answer was given, and its text if that has changed."""
    old = entries[0].basis
    is_same = old.digest == now.digest
    given = " and ".join(
        filter(None, (_given(e) for e in entries if not is_same or not e.is_comment))
    )
    if not given:
        return ""
    if is_same:
        return f"<p>Before its test or points changed, this answer was given {given}.</p>"
    answer = f"<details><summary><u>Show that answer</u></summary>{_text(old.text)}</details>"
    return f"<p>An earlier answer was given {given}.</p>{answer if old.text else ''}"


def _given(entry: EarlierMark) -> str:
    """A mark or a comment in words, or nothing for one that was withdrawn."""
    if entry.is_comment:
        return f"the comment “{escape(entry.comment)}”" if entry.comment else ""
    given = "" if entry.score is None else f"{entry.score:g}"
    given += f" out of {entry.basis.points:g}" if given and entry.basis.points is not None else ""
    return given + (f" with {entry.extra_credit:g} of extra credit" if entry.extra_credit else "")
