"""Gradescope: `submission_<id>/<file>`, with who sent each, and when, in one YAML file."""

import re
from typing import Any

import yaml

from autograder.errors import CourseError
from autograder.lms.archives import MAX_FILE, MB, READ_ERRORS, Entry
from autograder.lms.downloads.upload import GRADESCOPE, Download, Upload
from autograder.lms.people import Person, split_name

METADATA = "submission_metadata.yml"
FOLDER = re.compile(r"submission_\d+")


def is_export(entries: list[Entry]) -> bool:
    tops = {entry.path.parts[0] for entry in entries}
    return METADATA in tops or bool(tops and all(map(FOLDER.fullmatch, tops)))


def read_export(entries: list[Entry]) -> Download:
    submissions, download = _metadata(entries), Download(GRADESCOPE, [], {})
    for entry in (entry for entry in entries if str(entry.path) != METADATA):
        folder, _, name = str(entry.path).partition("/")
        match submissions.get(folder) if name else None:
            case {":submitters": [_, *_] as submitters, **submission}:
                people = tuple(_person(folder, submitter) for submitter in submitters)
                time = str(submission.get(":created_at", ""))
                download.uploads.append(Upload(entry, name, folder, people, time))
            case _:
                download.unplaced[folder] = f"{METADATA} does not say whose it is"
    return download


def _metadata(entries: list[Entry]) -> dict[str, Any]:
    entry = next((entry for entry in entries if str(entry.path) == METADATA), None)
    if not entry:
        raise CourseError(
            f"This looks like Gradescope's export, but without {METADATA}, which says whose each "
            "submission is. Give the whole zip from Export Submissions."
        )
    if entry.size > MAX_FILE:
        raise CourseError(f"{METADATA} is over the limit of {MAX_FILE // MB} MB.")
    try:
        # Gradescope joins a document for each submission, with markers that YAML doesn't allow.
        text = re.sub(rb"(?m)^(\.\.\.|---)\s*$", b"", entry.read())
        submissions = yaml.load(text, yaml.CBaseLoader)  # which makes only text, lists and dicts
    except (yaml.YAMLError, *READ_ERRORS) as error:
        raise CourseError(f"Cannot read {METADATA}: {error}") from error
    return submissions if isinstance(submissions, dict) else {}


def _person(folder: str, submitter: Any) -> Person:
    fields = submitter if isinstance(submitter, dict) else {}
    name, sid, email = (
        " ".join(value.split()) if isinstance(value := fields.get(key), str) else ""
        for key in (":name", ":sid", ":email")
    )
    if not (name or sid or email):
        raise CourseError(f"In {METADATA}, a submitter of {folder} has no name, id or address.")
    return Person((sid,) if sid else (), email=email, **split_name(name))
