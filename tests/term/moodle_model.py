"""A small model of Moodle's assignment module, written from moodle/moodle at v5.2.1 (63e16b7).

| Behaviour | File, under public/mod/assign/ |
| Names in a download | classes/downloader.php |
| The grading worksheet | gradingtable.php |
| Importing it | feedback/offline/locallib.php, feedback/offline/importgradeslib.php |
| Importing feedback files | feedback/file/importziplib.php |
| That feedback for someone with no grade makes one | locallib.php, in get_user_grade |
"""

import csv
import io
import itertools
import zipfile
from datetime import datetime, timedelta

from tests.term.canvas_model import table

TIME = "%A, %d %B %Y, %I:%M %p"


class Assignment:
    def __init__(self, usernames, maximum, first_number, groups=()):
        self.numbers = dict(zip(usernames, itertools.count(first_number), strict=False))
        self.maximum, self.groups, self.now = maximum, dict(groups), datetime(2027, 4, 1)
        # Numbered like the participants, as they can be.
        self.group_ids = dict(
            zip(sorted({*self.groups.values()}), itertools.count(first_number + 1), strict=False)
        )
        self.work, self.extensions, self.grades, self.modified = {}, {}, {}, {}
        self.comments, self.feedback = {}, {}

    def team(self, user):
        return [u for u in self.groups if self.groups[u] == self.groups.get(user)] or [user]

    def submit(self, user, content, time, status="Submitted for grading"):
        self.work |= dict.fromkeys(self.team(user), (content, time, status))

    def grade(self, user, grade):
        self.now += timedelta(minutes=5)
        self.grades[user], self.modified[user] = grade, self.now

    def download(self):
        return {
            f"{self._prefix(u)}_assignsubmission_file/quiz.ipynb": work[0]
            for u, work in self.work.items()
        }

    def worksheet(self):
        rows = []
        for user, number in self.numbers.items():
            _, time, status = self.work.get(user, (None, None, "No submission"))
            if user in self.extensions:
                status += f" - Extension granted until: {self.extensions[user]:{TIME}}"
            rows.append(
                {"Identifier": f"Participant {number}", "Full name": f"Sample {user}"}
                | {"Email address": f"{user}@example.org", "Status": status}
                | ({"Group": self.groups.get(user, "Default group")} if self.groups else {})
                | {"Grade": f"{self.grades[user]:.2f}" if user in self.grades else ""}
                | {"Maximum grade": f"{self.maximum:.2f}", "Grade can be changed": "Yes"}
                | {"Last modified (submission)": f"{time:{TIME}}" if time else "-"}
                | {
                    "Last modified (grade)": f"{self.modified[user]:{TIME}}"
                    if user in self.modified
                    else "-"
                }
                | {"Feedback comments": self.comments.get(user, "")}
            )
        return table([rows[0], *(row.values() for row in rows)])

    def import_grades(self, text):
        by_identifier = {f"Participant {number}": user for user, number in self.numbers.items()}
        for row in csv.DictReader(io.StringIO(text)):
            user, seen = by_identifier[row["Identifier"]], row["Last modified (grade)"]
            seen = datetime.min if seen == "-" else datetime.strptime(seen, TIME)
            if self.modified.get(user, seen) > seen + timedelta(minutes=1):
                continue
            grade = float(row["Grade"] or -1)
            if 0 <= grade <= self.maximum and grade != self.grades.get(user):
                self.grade(user, grade)
            if row.get("Feedback comments") not in (None, self.comments.get(user, "")):
                self.comments[user] = row["Feedback comments"]

    def import_feedback(self, path):
        with zipfile.ZipFile(path) as archive:
            for member in archive.namelist():
                _, number, *kind, name = member.split("_", 4)
                assert kind == ["assignsubmission", "file"]
                for user in (u for u in self.numbers if self._prefix(u).endswith(f"_{number}")):
                    self.feedback[user] = name, archive.read(member)
                    self.modified.setdefault(user, self.work[user][1])

    def _prefix(self, user):
        if group := self.groups.get(user):
            return f"{group.replace('_', ' ')}_{self.group_ids[group]}"
        return f"Sample {user}_{self.numbers[user]}"
