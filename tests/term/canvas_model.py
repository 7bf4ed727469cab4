"""A small model of Canvas's downloads and imports, written from instructure/canvas-lms.

| Behaviour | File | Revision |
| Names in a download | lib/content_zipper.rb | a72b23a |
| One member stands for a group; re-uploaded files | app/models/abstract_assignment.rb | 7b66322 |
| The header, and matching rows and columns | lib/gradebook_importer.rb | 2702e63 |
| Which cells are posted | ui/features/gradebook_uploads/jquery/process_gradebook_upload.js | 0e63cfc |
"""  # noqa: E501

import csv
import io
import itertools
import re
import zipfile
from collections import defaultdict


def table(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


class Canvas:
    def __init__(self, usernames):
        self.users = dict(zip(usernames, map(str, itertools.count(101)), strict=False))
        self.points, self.groups = {}, defaultdict(dict)
        self.grades, self.work = defaultdict(dict), defaultdict(dict)
        self.feedback = defaultdict(dict)  # the name that the student sees, and the content
        self._attachments = itertools.count(9001)

    def team(self, assignment, user):
        groups = self.groups[assignment]
        return sorted(u for u in groups if groups[u] == groups.get(user)) or [user]

    def submit(self, assignment, user, name, content, is_late=False):
        work = str(next(self._attachments)), name, content, is_late
        self.work[assignment] |= dict.fromkeys(self.team(assignment, user), work)

    def download(self, assignment):
        files = {}
        for user, (attachment, name, content, is_late) in self.work[assignment].items():
            if user == self.team(assignment, user)[0]:
                shown = self._in_file_name(self.groups[assignment].get(user, f"{user}, Sample"))
                files[f"{shown}{'_LATE' * is_late}_{self.users[user]}_{attachment}_{name}"] = (
                    content
                )
        return files

    def group_list(self, assignment):
        rows = [(n, user, self.groups[assignment].get(user, "")) for user, n in self.users.items()]
        return table([("canvas_user_id", "login_id", "group_name"), *rows])

    def export(self):
        columns = [f"{name} ({number})" for number, name in enumerate(self.points, 1)]
        rows = [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *columns, "Final Score"],
            ["    Points Possible", "", "", "", "", *self.points.values(), "(read only)"],
            ["Student, Test", "999", "", "0f3a9c", "A"],
        ]
        for user, number in self.users.items():
            held = (self.grades[name].get(user, "") for name in self.points)
            shown = [grade if isinstance(grade, str) else f"{grade:.2f}" for grade in held]
            rows.append([f"{user}, Sample", number, f"sis-{user}", user, "A", *shown, ""])
        return table(rows)

    def import_grades(self, text):
        header, *rows = csv.reader(io.StringIO(text))
        assert header[:2] == ["Student", "ID"] and "Section" in header[2:5:2]
        start, by_number = header.index("Section") + 1, {n: u for u, n in self.users.items()}
        for row in (row for row in rows if "Points Possible" not in row[0]):
            for heading, cell in zip(header[start:], row[start:], strict=True):
                name, user = re.sub(r" \(\d+\)$", "", heading), by_number[row[1]]
                assert name in self.points, "Canvas would offer to add a column"
                self.grades[name].pop(user, None)  # an empty cell is posted like any other
                if cell:
                    self.grades[name][user] = cell if cell == "EX" else float(cell)

    def import_feedback(self, assignment, path):
        groups = {f"{self._in_file_name(name)}_" for name in self.groups[assignment].values()}
        with zipfile.ZipFile(path) as archive:
            for member in archive.namelist():
                rest = next(
                    (member.removeprefix(g) for g in groups if member.startswith(g)), member
                )
                numbers = [part for part in rest.split("_") if part.isdigit()][:2]
                for user, (attachment, name, *_) in self.work[assignment].items():
                    if numbers == [self.users[user], attachment]:
                        given = name, archive.read(member)
                        self.feedback[assignment] |= dict.fromkeys(
                            self.team(assignment, user), given
                        )

    @staticmethod
    def _in_file_name(name):
        return re.sub(r"\W", "", name).lower()
