"""List the files of a zip or a folder without trusting their names or sizes."""

import os
import re
import stat
import unicodedata
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from autograder.errors import CourseError

MB = 1_000_000
MAX_FILE = 100 * MB  # also what a student's own zip may unpack to
MAX_DOWNLOAD = 10_000 * MB
MAX_FILES = 50_000
MAX_SWELLING = 200  # notebooks shrink about tenfold in a zip; a zip bomb, a thousandfold
CLUTTER = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini")
# What reading a damaged, encrypted or oddly compressed member raises.
READ_ERRORS = (BadZipFile, zlib.error, RuntimeError, OSError, EOFError)


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath
    size: int
    read: Callable[[], bytes]

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


def open_download(source: Path) -> list[Entry]:
    if source.is_dir():
        return open_folder(source.resolve())
    return open_zip(source, source.name, source.stat().st_size, MAX_DOWNLOAD)


def open_folder(folder: Path) -> list[Entry]:
    """Lists a folder's files. Links are listed, to be reported, but can't be read."""
    entries = []
    for parent, folders, files, descriptor in os.fwalk(folder):
        for name in (*folders, *files):
            found = os.lstat(name, dir_fd=descriptor)
            if not stat.S_ISDIR(found.st_mode):
                path = Path(parent, name)
                inside = _path(path.relative_to(folder).as_posix())
                entries.append(Entry(inside, found.st_size, partial(_read, path, found)))
    return _without_clutter(sorted(entries, key=lambda entry: entry.path))


def open_zip(file: Path | IO[bytes], name: str, size: int, limit: int) -> list[Entry]:
    try:
        try:
            # Zips made on a Mac hold UTF-8 names without the flag that says so.
            archive = ZipFile(file, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            archive = ZipFile(file)
    except (BadZipFile, NotImplementedError, ValueError) as error:
        raise CourseError(
            f"{name} is not a zip file, or was cut short ({error}). "
            "Download it again, or unpack it yourself and name the folder."
        ) from error
    members = archive.infolist()
    for member in members:
        path = _member_path(member)
        if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:/", str(path)):
            raise CourseError(f"{name} is refused: {member.filename!r} points outside it.")
    if len(members) > MAX_FILES:
        raise CourseError(f"{name} is refused: it has over {MAX_FILES:,} files.")
    unpacked = sum(member.file_size for member in members)
    allowed = min(limit, max(MAX_FILE, MAX_SWELLING * size))
    if unpacked > allowed:
        raise CourseError(
            f"{name} is refused: it would unpack to {unpacked // MB:,} MB, "
            f"and the limit for a zip of its size is {allowed // MB:,} MB."
        )

    def read(member: ZipInfo) -> bytes:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)  # bounded, in case the stated size is a lie

    return _without_clutter(
        [
            Entry(_member_path(member), member.file_size, partial(read, member))
            for member in members
            if not member.filename.endswith(("/", "\\"))
        ]
    )


def _read(path: Path, listed: os.stat_result) -> bytes:
    """Reads a file if it is still the regular one listed: a link could lead to the solutions."""
    if not stat.S_ISREG(listed.st_mode):
        raise OSError("it is a link, or some other special file")
    with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
        if not os.path.samestat(os.fstat(file.fileno()), listed):
            raise OSError("it was replaced while being collected")
        return file.read(listed.st_size)


def _member_path(member: ZipInfo) -> PurePosixPath:
    return _path(member.filename.replace("\\", "/"))


def _path(name: str) -> PurePosixPath:
    name = unicodedata.normalize("NFC", name)
    return PurePosixPath("".join(c if c.isprintable() else " " for c in name))


def _without_clutter(entries: list[Entry]) -> list[Entry]:
    return [e for e in entries if e.path.parts and not any(map(CLUTTER.fullmatch, e.path.parts))]
