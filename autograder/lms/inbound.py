"""Collect from nbgrader's exchange, whose own copying follows whatever links students leave."""

import os
import re
from contextlib import chdir, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeCollect

from autograder.course import Course
from autograder.course.lock import course_lock
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.participants import Participants
from autograder.gradebook.students import aliases
from autograder.lms.archives import MAX_FILE, MB, open_folder
from autograder.lms.attempts import EXCHANGE_SECRET, TIMESTAMP, Attempt
from autograder.lms.exchange_errors import failing_in_one_message
from autograder.lms.placing import Collection

EXCHANGE = "exchange"
USERNAME = re.compile(r"\w[\w.@-]*")


class SafeCollect(ExchangeCollect):
    """nbgrader's collect, with copying that follows no link and survives a bad submission."""

    collection: Collection
    root: str
    inbound_path: str

    def _path_to_record(self, path: str) -> dict[str, Any]:
        try:
            return super()._path_to_record(path)
        except ExchangeError, ValueError, OverflowError:
            return {"username": path, "filename": Path(path).name, "timestamp": datetime.min}

    def init_src(self) -> None:
        """Finds the attempts from inside the exchange, as nbgrader would read `[` as a pattern."""
        root = os.path.abspath(self.root)
        course = Course(Path(self.coursedir.root))
        with failing_in_one_message(self), open_gradebook(course), chdir(root):
            self.root = "."
            try:
                super().init_src()
            finally:
                self.root = root
        self.inbound_path = os.path.join(root, self.inbound_path)

    def copy_files(self) -> None:
        course = Course(Path(self.coursedir.root))
        with failing_in_one_message(self), course_lock(course):
            self._collect(course, self.coursedir.assignment_id)

    def _collect(self, course: Course, assignment: str) -> None:
        self.collection = Collection(course, assignment, EXCHANGE)
        with open_gradebook(course) as gradebook:
            merged = {alias.id: alias.student_id for alias in aliases(gradebook)}
            participants = Participants(gradebook, assignment)
        for record in sorted(self.src_records, key=lambda record: record["username"]):
            student, folder = record["username"], Path(self.inbound_path, record["filename"])
            owner = participants.owner(merged.get(student, student))
            if not USERNAME.fullmatch(student) or folder.is_symlink() or not folder.is_dir():
                self.collection.unplaced[folder.name] = "`nbgrader submit` did not make it"
            elif self.update or not course.submitted(owner, assignment).exists():
                try:
                    attempt = self._attempt(student, folder, record["timestamp"])
                    self.collection.place(owner, attempt)
                except (OSError, RecursionError) as error:
                    self.collection.unplaced[folder.name] = f"it cannot be copied ({error})"
        self.collection.save()
        self.log.info("Collected: %s", dict(self.collection.outcomes))
        for name, remarks in self.collection.remarks.items():
            self.log.info("%s: %s", name, " ".join(remarks))

    def _attempt(self, student: str, folder: Path, time: datetime) -> Attempt:
        attempt, room = Attempt(student, time, str(time)), MAX_FILE
        with suppress(KeyError):  # the owner has no account here
            if self.check_owner and folder.owner() != student:
                attempt.remarks.append(f"It was handed in from {folder.owner()}'s account.")
        entries = open_folder(folder)
        secret = [entry for entry in entries if str(entry.path) == EXCHANGE_SECRET]
        work = [e for e in entries if e.path.parts[0] not in (TIMESTAMP, EXCHANGE_SECRET)]
        for entry in secret + attempt.within_limit(work, "the submission"):
            if entry.size > room:
                attempt.leave_out(entry.path, f"the submission is over {MAX_FILE // MB} MB")
            elif (content := attempt.read(entry, entry.path)) is not None:
                attempt.files[str(entry.path)] = content
                room -= len(content)
        if not attempt.files.get(EXCHANGE_SECRET, b"").isascii():
            del attempt.files[EXCHANGE_SECRET]  # nbgrader would stop at it when releasing feedback
        return attempt
