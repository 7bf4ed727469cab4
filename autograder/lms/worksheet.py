"""What Moodle's grading worksheet says of each submission: its time, its state, any extension."""

import re
from dataclasses import dataclass
from datetime import datetime, tzinfo

from autograder.course.times import UnclearTime, parse_time
from autograder.errors import CourseError
from autograder.lms.downloads.upload import Upload
from autograder.lms.people import Person, loose_key
from autograder.lms.roster import Roster, Row

NOT_SUBMITTED = ("Draft (not submitted)", "Reopened")
EXTENSION = re.compile(r"Extension granted until: (.+?)(?: - |$)")


@dataclass(frozen=True)
class Submission:
    person: Person
    written_time: str
    time: datetime | None
    is_draft: bool
    extended_until: datetime | None


class Worksheet:
    """A roster read as a worksheet. Any other roster says nothing."""

    def __init__(self, roster: Roster | None, zone: tzinfo) -> None:
        self._name, self._zone = roster.path.name if roster else "", zone
        rows = [row for row in roster.rows if row.person.participant] if roster else []
        self.by_number = {row.person.participant: self._submission(row) for row in rows}
        self._by_group = {s.person.group: s for s in self.by_number.values() if s.person.group}

    def submission_of(self, upload: Upload) -> Submission | None:
        if upload.group:
            return self._by_group.get(upload.group)
        return self.by_number.get(upload.people[0].participant)

    def require_match(self, uploads: list[Upload], elsewhere: dict[str, str]) -> None:
        """Refuses another assignment's worksheet. `elsewhere` has the numbers known in others."""
        pairs = [(upload, each) for upload in uploads if (each := self.submission_of(upload))]
        advice = "so nothing was collected. Download this assignment's grading worksheet."
        if self.by_number and not pairs:
            raise CourseError(f"{self._name} lists no one in this download, {advice}")
        for upload, each in pairs:
            if upload.group and (other := elsewhere.get(each.person.participant)):
                raise CourseError(f"{self._name} is the worksheet of {other}, {advice}")
            names = [person.name for person in (*upload.people, each.person)]
            words = [set(loose_key(name).split()) for name in names]
            if upload.people and all(words) and not set.intersection(*words):
                raise CourseError(
                    f"Participant {each.person.participant} is {names[0]!r} in the download but "
                    f"{names[1]!r} in {self._name}, {advice}"
                )

    def _submission(self, row: Row) -> Submission:
        status, written = row.cells.get("status", ""), row.cells.get("lastmodifiedsubmission", "")
        # The Due date column holds only overrides for a user or a group.
        ends = EXTENSION.findall(status) or [row.cells.get("duedate", "")]
        time, until = (self._time(row, text) for text in (written, ends[0]))
        return Submission(
            row.person, written if time else "", time, status.startswith(NOT_SUBMITTED), until
        )

    def _time(self, row: Row, text: str) -> datetime | None:
        try:
            return parse_time(text, self._zone, "lms") if text.strip("-") else None
        except UnclearTime as error:
            raise CourseError(f"{self._name}, row {row.line}: {error.message}") from None
