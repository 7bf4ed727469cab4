"""Writes files and folders whole or not at all, by renaming a draft, and takes digests of them."""

import hashlib
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from autograder.errors import WriteError

LARGEST_READ = 2**28  # bytes; past every limit on what is graded, so the size alone decides


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yields the path to write to. An error or a kill leaves what `path` held before."""
    if path.exists() and not path.is_file():  # a pipe or /dev/stdout can't be replaced
        yield path
        return
    target = path.resolve() if path.is_symlink() else path
    draft = target.with_name(f".{secrets.token_hex(4)}.draft")
    try:
        with _reported_as(path, draft):
            yield draft
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_whole(path: Path, content: bytes) -> None:
    """Writes a file, and makes its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(path) as draft:
        draft.write_bytes(content)


@contextmanager
def whole_folder(path: Path, keep_old_as: Path | None = None) -> Iterator[Path]:
    """Yields an empty folder that takes the place of `path` once it is filled.

    Drafts have fixed names, so that a run clears away a killed one's. Hold the course's lock.
    """
    draft = path.with_name(f".{path.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    try:
        with _reported_as(path, draft):
            draft.mkdir(parents=True)
            yield draft
            if keep_old_as and path.exists():
                keep_old_as.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(path, keep_old_as)
            remove_folder(path)
            draft.rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def remove_folder(path: Path) -> None:
    """Removes a folder, if there is one, without ever leaving a part of it under its name."""
    if path.exists():
        old = path.with_name(f".{path.name}.old")
        shutil.rmtree(old, ignore_errors=True)
        shutil.rmtree(path.rename(old), ignore_errors=True)


@contextmanager
def _reported_as(path: Path, draft: Path) -> Iterator[None]:
    """Makes a failure to write the draft name the path that the user knows."""
    try:
        yield
    except OSError as error:
        if error.errno and (
            not error.filename or str(draft) in f"{error.filename}{error.filename2}"
        ):
            raise WriteError(error.errno, error.strerror, str(path)) from error
        raise


def digest_of(folder: Path, files: Iterable[Path]) -> str:
    """A digest of the files' contents and their paths within `folder`."""
    digest = hashlib.sha256()
    for path in files:
        try:
            size = path.stat().st_size
            content = path.read_bytes() if size < LARGEST_READ else b""
        except OSError:  # whoever uses the file reports it
            size, content = -1, b""
        digest.update(ascii((str(path.relative_to(folder)), size)).encode())
        digest.update(content)
    return digest.hexdigest()


def text_digest(*parts: object) -> str:
    """A digest of strings, numbers and containers of them."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
