"""Random terms, played through the commands, against a model of the right totals.

    TERMS=300 pytest tests/term/test_random_terms.py -s

TERMS sets how many are played, and TERMS_SEED which. The marker here is like a real one: they
give a mark to whatever the graded notebook shows them.
"""

import copy
import json
import math
import os
import shutil
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from autograder.gradebook.database import open_gradebook
from tests.term import helpers, mishaps
from tests.term.helpers import LENIENT, QUIZ, STRICT, run

DUE = datetime(2027, 3, 1, 22)
PERCENT_A_DAY = 2
STUDENTS = st.sampled_from(["s1", "s2"])
DOUBLES = {"2 * x": True, "x * x": False}
HALVES = {"0.5 * x": (STRICT, LENIENT), "x // 2": (LENIENT,), "0 * x": ()}  # the tests each passes
ESSAYS = ["A first sample essay.", "A second sample essay.", ""]
ANSWERS = st.tuples(*(st.sampled_from(list(options)) for options in (DOUBLES, HALVES, ESSAYS)))


class Work(NamedTuple):
    double: str
    halve: str
    essay: str
    time: datetime
    is_readable: bool


class Mark(NamedTuple):
    share: float | None  # of the points; None withdraws an override
    passed: bool | None  # what the test said when it was overruled
    may_be_asked_again: bool = False


@dataclass
class Given:
    """What people have put in the gradebook. Restoring an older one restores this."""

    marks: dict = field(default_factory=dict)  # by student, question and answer
    comments: dict = field(default_factory=dict)  # likewise
    extensions: dict = field(default_factory=dict)  # days, by student


class Term(RuleBasedStateMachine):
    template = None
    seen = Counter()

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.course = helpers.copy_of(self.template, self.folder / "course")
        self.master = {"halve_test": STRICT, "double_points": 2, "essay_points": 3}
        self.work, self.given, self.backups = {}, Given(), []
        self.clock, self.comments_made = DUE - timedelta(hours=30), 0
        self.just_restored = False

    def teardown(self):
        shutil.rmtree(self.folder)

    @initialize(first=ANSWERS, second=ANSWERS, share=st.sampled_from([0.5, 1.0]))
    def begin(self, first, second, share):
        self.seen["terms"] += 1
        for student, answers in (("s1", first), ("s2", second)):
            self.hand_in(student, answers, False, None)
        self.grade(False)
        self.mark("s1", "essay", share)
        self.back_up()

    # What students do

    @rule(
        student=STUDENTS,
        answers=ANSWERS,
        damaged=st.sampled_from([False] * 5 + [True]),
        step=st.none() | st.integers(0, 14),
    )
    def hand_in(self, student, answers, damaged, step):
        self.clock += timedelta(hours=13)
        work = Work(*answers, self.clock, not damaged)
        notebook = helpers.answers(self.template, *answers)[: 200 if damaged else None]
        files = {f"{student}/quiz.ipynb": notebook, f"{student}/timestamp.txt": f"{self.clock} UTC"}
        (self.course.root / "work.zip").write_bytes(helpers.zipped(files))
        if self.run(step, "collect", QUIZ, "work.zip"):
            self.work[student] = work
        elif not (folder := self.course.submitted(student, QUIZ)).exists():
            self.work.pop(student, None)
        elif (folder / "timestamp.txt").read_text() == f"{self.clock} UTC":
            self.work[student] = work

    @rule(student=STUDENTS, part=st.integers(0, 2), answers=ANSWERS)
    def change_one_answer_and_grade(self, student, part, answers):
        old = list(self.work.get(student, answers)[:3])
        old[part] = answers[part]
        self.hand_in(student, old, False, None)
        self.grade(False)

    # What instructors and markers do

    @rule(force=st.booleans())
    def grade(self, force):
        if self.work:
            run(self.course, "grade", QUIZ, *["--force"] * force)
            self.just_restored = False
            self.check_that_nothing_is_held_back()

    @rule(student=STUDENTS)
    def press_autograde(self, student):
        if student in self.work:
            assert helpers.formgrader(self.course).autograde(QUIZ, student)["success"]

    @rule(
        student=STUDENTS,
        question=st.sampled_from(["essay", "essay", "test_halve"]),
        share=st.sampled_from([0.0, 0.5, 1.0, None]),
    )
    def mark(self, student, question, share):
        path = self.course.autograded(student, QUIZ) / "quiz.ipynb"
        if not path.exists() or self.just_restored:  # the guide says to grade after restoring
            return
        cells = {
            c["metadata"].get("nbgrader", {}).get("grade_id"): c
            for c in json.loads(path.read_text())["cells"]
        }
        points = cells[question]["metadata"]["nbgrader"]["points"]
        if question == "essay":
            share, passed = 1.0 if share is None else share, None
            answer = next(essay for essay in ESSAYS if essay in cells["essay"]["source"])
        else:
            passed = cells[question]["outputs"][-1]["output_type"] != "error"
            answer = cells["halve"]["source"].partition("return ")[2]
        if not points:
            return
        self.comments_made += 1
        comment = f"Sample comment {self.comments_made}."
        helpers.mark(self.course, student, share and share * points, comment, question)
        with open_gradebook(self.course) as gradebook:
            out_of = gradebook.find_grade(question, QUIZ, QUIZ, student).max_score
        self.given.marks[student, question, answer] = Mark(share, passed, out_of != points)
        self.given.comments[student, question, answer] = comment
        self.seen["marks"] += 1

    @rule(share=st.sampled_from([0.0, 0.5, 1.0]))
    def grade_and_finish_marking(self, share):
        self.grade(False)
        for student, row in self.rows().items():
            for question in ("essay", "test_halve"):
                if row["status"] == "awaiting-marks" and not row[question]:
                    self.mark(student, question, share if question == "essay" else None)

    @rule(student=STUDENTS, days=st.integers(0, 3), step=st.none() | st.integers(0, 3))
    def extend(self, student, days, step):
        if self.run(step, "extend", QUIZ, student, "--days", days):
            self.given.extensions[student] = days

    @rule(
        change=st.sampled_from(
            [
                ("halve_test", STRICT),
                ("halve_test", LENIENT),
                ("double_points", 2),
                ("double_points", 4),
            ]
            + [("essay_points", points) for points in (3, 2, 0)]
        ),
        then=st.sampled_from(["nothing", "release", "grade"]),
    )
    def edit(self, change, then):
        self.master.update([change])
        helpers.write_master(self.course, **self.master)
        if then == "release":
            run(self.course, "release", QUIZ)
        elif then == "grade":
            self.grade(False)

    @rule()
    def hand_back(self):
        if final := [name for name, row in self.rows().items() if row["status"] == "final"]:
            run(self.course, "feedback", QUIZ)
        for student in final:
            page, work = helpers.page(self.course, student), self.work[student]
            shown = float(page.select_one(".total").text.split()[0])
            assert shown == pytest.approx(self.total(student), abs=0.006)
            keys = (student, "test_halve", work.halve), (student, "essay", work.essay)
            comments = [notice.text for notice in page.select(".advice .message")]
            assert comments == [self.given.comments[k] for k in keys if k in self.given.comments]
            self.seen["pages"] += 1

    # What goes wrong

    @rule(
        pattern=st.sampled_from(
            ["autograded", "autograded/s1", "autograded/s2/quiz", "feedback", "reports"]
        )
    )
    def delete(self, pattern):
        before = self.rows()
        shutil.rmtree(self.course.root / pattern, ignore_errors=True)
        assert self.rows() == before

    @rule(
        command=st.sampled_from(["grade", "grade", "grade --force", "release", "feedback"]),
        step=st.integers(0, 60),
    )
    def kill(self, command, step):
        self.run(step, *command.split(), QUIZ, may_refuse=True)

    @rule()
    def back_up(self):
        with open_gradebook(self.course):  # rolls back what a kill left, before the file is copied
            stored = (self.course.root / "gradebook.db").read_bytes()
        self.backups.append((stored, copy.deepcopy(self.given), self.views()))

    @rule(data=st.data())
    def restore(self, data):
        stored, given, views = self.backups[data.draw(st.integers(0, len(self.backups) - 1))]
        (self.course.root / "gradebook.db").write_bytes(stored)
        self.given, self.just_restored = copy.deepcopy(given), True
        now = self.views()
        for key, mark in self.given.marks.items():
            if key[0] in now and now[key[0]] != views.get(key[0]):
                self.given.marks[key] = mark._replace(may_be_asked_again=True)
        self.seen["restores"] += 1

    # What must hold

    @invariant()
    def every_final_total_is_the_models(self):
        self.seen["steps"] += 1
        for student, row in self.rows().items():
            assert (row["status"] == "final") == bool(row["score"])
            if row["status"] == "final":
                assert float(row["score"]) == pytest.approx(self.total(student), abs=1e-4), row
                self.seen["final totals"] += 1
            extension = timedelta(days=self.given.extensions.get(student, 0))
            assert row["duedate"] == f"{DUE + extension} UTC"

    @invariant()
    def no_mark_or_comment_is_lost(self):
        with closing(sqlite3.connect(self.course.root / "gradebook.db")) as database:
            comments = (
                "SELECT manual_comment FROM comment UNION SELECT comment FROM course_earlier_mark"
            )
            assert {*self.given.comments.values()} <= {
                text for (text,) in database.execute(comments)
            }
            kept = set(database.execute(MARKS_KEPT))
        for (student, question, answer), mark in self.given.marks.items():
            shares = [s for *key, text, s in kept if key == [student, question] and answer in text]
            assert (
                mark.share is None or mark.may_be_asked_again or pytest.approx(mark.share) in shares
            )

    def check_that_nothing_is_held_back(self):
        """After a grading, a total is final unless a marker really has something to look at."""
        for student, row in self.rows().items():
            work = self.work.get(student)
            if not (work and work.is_readable):
                assert row["status"] == ("unreadable" if work else "not-submitted")
            elif self.is_settled(student, "essay", work.essay) and self.is_settled(
                student, "test_halve", work.halve
            ):
                assert row["status"] == "final", row
            else:
                assert row["status"] in ("final", "awaiting-marks")

    # The model

    def total(self, student):
        work, points = self.work[student], self.master["essay_points"]
        essay = self.share(student, "essay", work.essay)
        assert work.is_readable and (essay is not None or not work.essay or not points)
        override = self.share(student, "test_halve", work.halve)
        earned = DOUBLES[work.double] * self.master["double_points"] + (essay or 0) * points
        earned += 5 * (self.passes(work.halve) if override is None else override)
        late = work.time - DUE - timedelta(days=self.given.extensions.get(student, 0))
        days = max(0, math.ceil(late / timedelta(days=1)))
        return earned * max(0, 1 - days * PERCENT_A_DAY / 100)

    def passes(self, halve):
        return self.master["halve_test"] in HALVES[halve]

    def mark_for(self, student, question, answer):
        mark = self.given.marks.get((student, question, answer))
        return (
            mark if mark and (question == "essay" or mark.passed == self.passes(answer)) else None
        )

    def share(self, student, question, answer):
        mark = self.mark_for(student, question, answer)
        return mark and mark.share

    def is_settled(self, student, question, answer):
        if mark := self.mark_for(student, question, answer):
            return not mark.may_be_asked_again
        is_automatic = question != "essay" or not answer or not self.master["essay_points"]
        return is_automatic and not any(key[:2] == (student, question) for key in self.given.marks)

    # Plumbing

    def run(self, step, *arguments, may_refuse=False):
        """Runs a command, killed at `step` unless that is None. Returns whether it finished."""
        if step is None:
            return bool(run(self.course, *arguments))
        ended = mishaps.run_with(mishaps.killed_at(step), self.course, *arguments)
        assert ended.status in (0, -9) or (may_refuse and ended.status == 1), ended.output
        self.seen["kills"] += ended.status == -9
        return ended.status == 0

    def rows(self):
        return helpers.exported(self.course, "-a", QUIZ)

    def views(self):
        results = self.course.root.glob("autograded/*/quiz/result.json")
        return {path.parts[-3]: json.loads(path.read_text())["answers"] for path in results}


# Each mark that the gradebook holds, as a share of its points, with the answer it was given to.
MARKS_KEPT = """
SELECT s.student_id, m.grade_id, m.basis ->> 'text', m.score / (m.basis ->> 'points')
FROM course_earlier_mark m JOIN submitted_assignment s ON s.id = m.submission_id
UNION
SELECT s.student_id, c.name, r.bases -> 'quiz' -> c.name ->> 'text',
       g.manual_score / (r.bases -> 'quiz' -> c.name ->> 'points')
FROM grade g JOIN base_cell c ON c.id = g.cell_id
JOIN submitted_notebook n ON n.id = g.notebook_id
JOIN submitted_assignment s ON s.id = n.assignment_id
JOIN course_grade_record r ON r.submission_id = s.id
"""


@pytest.mark.slow
def test_no_final_total_is_wrong_and_nothing_given_is_lost(course):
    helpers.configure(course, f"c.DailyPenalty.percent_per_day = {PERCENT_A_DAY}")
    (course.root / "roster.csv").write_text("id\ns1\ns2\n")
    run(course, "roster", "roster.csv")
    run(course, "due", QUIZ, f"{DUE}+00:00")
    Term.template = course
    run_state_machine_as_test(
        seed(int(os.environ.get("TERMS_SEED", "0")))(Term),
        settings=settings(
            max_examples=int(os.environ.get("TERMS", "4")),
            stateful_step_count=25,
            deadline=None,
            database=None,
            phases=[Phase.generate],  # shrinking would replay hundreds of terms
            suppress_health_check=list(HealthCheck),
        ),
    )
    print(dict(Term.seen))
    assert Term.seen["final totals"] and Term.seen["marks"]
