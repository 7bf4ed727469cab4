"""Puts assignments and feedback in nbgrader's exchange."""

import glob
import shutil
import stat
from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseAssignment, ExchangeReleaseFeedback

from autograder.course import Course
from autograder.files import whole_folder
from autograder.lms.exchange_errors import failing_in_one_message
from autograder.notebooks.master import Master
from autograder.notebooks.private import PrivateFiles


class SafeRelease(ExchangeReleaseAssignment):
    """Copies nothing private, and replaces an earlier release only once the new one is whole."""

    def copy_files(self) -> None:
        course, assignment = Course(Path(self.coursedir.root)), self.coursedir.assignment_id
        source, destination = Path(self.src_path), Path(self.dest_path)
        if destination.is_dir() and not self.force:
            self.fail(f"{assignment} is in the exchange already. Add --force to replace it.")
        with failing_in_one_message(self):
            masters = [Master.load(course, path) for path in course.notebooks(assignment)]
            with whole_folder(destination) as draft:
                for line in PrivateFiles(course, masters).copy_public(source, draft):
                    self.log.warning(line)
                for path in filter(Path.is_file, (source / m.path.name for m in masters)):
                    shutil.copyfile(path, draft / path.name)
                shared = stat.S_IWGRP if self.coursedir.groupshared else 0
                self.set_perms(draft, 0o644 | shared, 0o755 | shared | (shared and stat.S_ISGID))
        self.log.info("Released as: %s %s", self.coursedir.course_id, assignment)


class FeedbackRelease(ExchangeReleaseFeedback):
    """Releases the given pages, where nbgrader would stop at work that came another way."""

    pages: list[Path] | None = None
    src_path: str

    def copy_files(self) -> None:
        with failing_in_one_message(self):
            for page in self.pages or ():
                self.src_path = glob.escape(str(page.parent))
                super().copy_files()
