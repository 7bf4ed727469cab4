"""One page for the instructor: how the class did, what to teach again, whom to look at."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

from autograder.course import Course
from autograder.files import write_whole
from autograder.gradebook.grades import StudentGrade, outcome
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.results import CellResult, Question
from autograder.reports.pages import render_page

MOST_BARS = 21
MISTAKES_SHOWN = 12


@dataclass
class Difficulty:
    name: str
    points: float
    outcomes: Counter[str]  # students with full, part, none or pending marks
    mean_share: float | None


@dataclass
class CommonMistake:
    question: str
    example: CellResult
    students: int = 0

    @property
    def explanation(self) -> str:
        """The paragraph of a verdict that explains the mistake, between the fault and example."""
        return self.example.message.split("\n\n")[:2][-1]


def write_class_report(course: Course, assignment: str, everyone: list[StudentGrade]) -> Path:
    graded = [grade for grade in everyone if grade.marks]
    points = {q: p for grade in graded for q, p in grade.points.items()}
    # Totals are comparable only over the questions that are marked for everyone.
    settled = [q for q in points if all(s.marks.get(q) is not None for s in graded)]
    totals = [sum(s.marks[q] or 0.0 for q in settled) for s in graded] if settled else []
    cells = {q: cell for g in graded if g.result for q, cell in g.result.questions.items()}
    out_of = sum(points[q] for q in settled if not cells[q].is_bonus)
    page = render_page(
        "class_report.html",
        course,
        assignment=assignment,
        everyone=everyone,
        statuses=Counter(grade.status for grade in everyone),
        graded=len(graded),
        possible=max((grade.possible for grade in graded), default=0),
        out_of=out_of,
        mean=fmean(totals) if totals else None,
        median=median(totals) if totals else None,
        histogram=_histogram(totals, out_of),
        difficulties=[_difficulty(q, points[q], graded) for q in points],
        mistakes=_mistakes(graded)[:MISTAKES_SHOWN],
        concerned=sum(bool(grade.concerns) for grade in everyone),
        concerns=_concerns(everyone),
        unplaced=Ledger.load(course, assignment).unplaced,
    )
    path = course.root / "reports" / f"{assignment}.html"
    write_whole(path, page)
    return path


def _histogram(totals: list[float], out_of: float) -> dict[int, int]:
    """Students by the lowest score of their bar. Bars are a whole number of points wide."""
    if not out_of:
        return {}
    width = int(out_of // MOST_BARS) + 1
    counts = Counter(int(round(min(max(total, 0), out_of), 6) // width) * width for total in totals)
    return {start: counts[start] for start in range(0, int(round(out_of, 6)) + 1, width)}


def _difficulty(question: Question, points: float, graded: list[StudentGrade]) -> Difficulty:
    marks = [grade.marks.get(question) for grade in graded]
    given = [mark for mark in marks if mark is not None]
    share = fmean(given) / points if given and points else None
    return Difficulty(question[1], points, Counter(outcome(m, points) for m in marks), share)


def _mistakes(graded: list[StudentGrade]) -> list[CommonMistake]:
    found: dict[tuple[str, str], CommonMistake] = {}
    for grade in graded:
        assert grade.result
        for cells in grade.result.notebooks.values():
            for question, cell in cells.items():
                if cell.mistake:
                    key = question, cell.mistake
                    found.setdefault(key, CommonMistake(question, cell)).students += 1
    return sorted(found.values(), key=lambda mistake: -mistake.students)


def _concerns(everyone: list[StudentGrade]) -> dict[tuple[str, str], list[StudentGrade]]:
    """Students by reason and status, led by those whose work has no mark."""
    found = defaultdict(list)
    for grade in sorted(everyone, key=lambda grade: bool(grade.marks)):
        for reason in grade.concerns:
            found[reason, "" if grade.marks else grade.status].append(grade)
    return found
