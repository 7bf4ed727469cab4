"""One self-contained page that tells a student their marks and what to do about them."""

from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from autograder.course import Course
from autograder.files import write_whole
from autograder.gradebook.grades import StudentGrade, outcome
from autograder.gradebook.results import CellResult
from autograder.lms.delivery import EXCHANGE_FILES, came_by_exchange, remove_pages
from autograder.lms.placing import HANDED_IN_AS
from autograder.notebooks.roles import Role, grade_id, is_experiment, is_task, role
from autograder.reports.pages import render_page
from autograder.reports.rubric import is_for_markers


@dataclass
class Card:
    """A question as the page shows it."""

    name: str
    verdict: CellResult
    mark: float | None
    answers: list[NotebookNode]
    comments: list[str]
    prompt: str = ""

    @property
    def outcome(self) -> str:
        return outcome(self.mark, self.verdict.max_score)

    @property
    def overruled(self) -> bool:
        automatic = self.verdict.score
        return automatic is not None and self.mark is not None and self.mark != automatic


def write_feedback(
    course: Course, assignment: str, grade: StudentGrade, notebooks: dict[str, NotebookNode]
) -> Path:
    """Writes the page from sanitised notebooks, and returns its path. Each member gets one too."""
    submitted = course.submitted(grade.student.id, assignment)
    names = list(notebooks)[:1] or [assignment]
    if came_by_exchange(submitted):
        names = _students_own_names(submitted) or names
    for each in (grade, *grade.members):
        page, folder = (
            _page(course, assignment, notebooks, each),
            course.feedback(each.student.id, assignment),
        )
        stamps = (submitted / name for name in EXCHANGE_FILES if each is grade)
        files = {path.name: path.read_bytes() for path in stamps if path.is_file()}
        files |= {f"{name}.html": page for name in names}
        for name, content in files.items():
            write_whole(folder / name, content)
        remove_pages(folder, keep=files)
    return course.feedback(grade.student.id, assignment) / f"{names[0]}.html"


def has_feedback(course: Course, assignment: str, grade: StudentGrade) -> bool:
    return all(any(folder.glob("*.html")) for folder in _folders(course, assignment, grade))


def remove_feedback(course: Course, assignment: str, grade: StudentGrade) -> None:
    for folder in _folders(course, assignment, grade):
        remove_pages(folder)


def _folders(course: Course, assignment: str, grade: StudentGrade) -> list[Path]:
    return [course.feedback(each.student.id, assignment) for each in (grade, *grade.members)]


def _students_own_names(submitted: Path) -> list[str]:
    """The names that the student gave their notebooks, by which `fetch_feedback` asks."""
    if (submitted / HANDED_IN_AS).is_file():
        return [Path((submitted / HANDED_IN_AS).read_text("utf-8")).stem]
    return sorted(path.stem for path in submitted.glob("*.ipynb"))


def _page(
    course: Course, assignment: str, notebooks: dict[str, NotebookNode], grade: StudentGrade
) -> bytes:
    cards: list[Card] = []
    other_cells: list[NotebookNode] = []
    for name, notebook in notebooks.items() if grade.points else ():
        found, rest = _sort_cells(name, notebook, grade)
        cards += found
        other_cells += rest
    return render_page(
        "feedback.html",
        course,
        assignment=assignment,
        grade=grade,
        cards=cards,
        other_cells=other_cells,
        unmarked=sum(
            card.verdict.max_score
            for card in cards
            if card.mark is None and not card.verdict.is_bonus
        ),
    )


def _sort_cells(
    title: str, notebook: NotebookNode, grade: StudentGrade
) -> tuple[list[Card], list[NotebookNode]]:
    """A card for each question, with the answers that lead up to it, and the other work.

    The instructor's code and the tests' output go in neither, so they cannot leak.
    """

    def comments_for(cells: list[NotebookNode]) -> list[str]:
        comments = grade.recorded.comments
        questions = dict.fromkeys((title, grade_id(cell)) for cell in cells)
        return [comments[question] for question in questions if question in comments]

    assert grade.result
    verdicts = grade.result.notebooks[title]
    cards, rest, prompt = [], [], ""
    answers: list[NotebookNode] = []
    for cell in map(_without_rerun_outputs, notebook.cells):
        kind, name = role(cell), grade_id(cell)
        is_text = cell["cell_type"] == "markdown"
        if kind is Role.ANSWER:
            answers.append(cell)
        if name in verdicts:
            mark = grade.marks[title, name]
            card = Card(name, verdicts[name], mark, answers, comments_for([*answers, cell]))
            card.prompt = cell["source"] if is_text and is_task(cell) else prompt
            cards.append(card)
            answers, prompt = [], ""
        elif kind is Role.ANSWER or is_for_markers(cell):
            continue
        elif kind is Role.LOCKED and is_text:
            prompt = cell["source"]
        elif kind is Role.LOCKED:
            if cell.get("outputs"):
                rest.append(NotebookNode(cell, source=""))
        elif cell["source"].strip():
            rest.append(cell)
    if cards:
        cards[-1].comments += comments_for(answers)
    return cards, rest + answers


def _without_rerun_outputs(cell: NotebookNode) -> NotebookNode:
    """Drops what grading printed, since code can keep a hidden test's inputs and print them."""
    if cell.get("outputs") and not is_experiment(cell):
        return NotebookNode(cell, outputs=[])
    return cell
