"""A small assignment, sample answers to it, and the command line as an instructor uses it."""

import contextlib
import csv
import io
import shutil
import subprocess
import sys
import zipfile

import nbformat
from bs4 import BeautifulSoup
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from nbgrader.apps.api import NbGraderAPI

from autograder.cli import course as command_line
from autograder.course import Course
from autograder.gradebook.database import open_gradebook

QUIZ = "quiz"
STRICT, LENIENT = "assert halve(8819) == 4409.5", "assert halve(8) == 4"
PRIVATE = ("7717", "8819", "MODEL-ANSWER", "RUBRIC-TEXT", "x + x", "x / 2")
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk"
    "+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
SCRIPTS = [
    "<script>window.ran = 1</script>",
    '<img src="x" onerror="window.ran = 1">',
    '<svg onload="window.ran = 1"></svg>',
    '<iframe srcdoc="<script>parent.ran = 1</script>"></iframe>',
    '<details open ontoggle="window.ran = 1">x</details>',
    "[follow me](javascript:window.ran=1)",
    '<a href="files/javascript:window.ran=1">follow me</a>',
    r"$\text{<img src=x onerror=window.ran=1>}$",
    "<math><mtext><table><mglyph><style><img src=x onerror=window.ran=1>",
    '```"><img src=x onerror=window.ran=1>\ncode\n```',
]


def cell(make, name, source, **role):
    flags = {"grade": False, "solution": False, "locked": False, "task": False}
    nbgrader = {"grade_id": name, "schema_version": 3, **flags, **role}
    return make(source, id=name, metadata={"nbgrader": nbgrader})


def function(name, body, hidden, points):
    answer = f"def {name}(x):\n    ### BEGIN SOLUTION\n    return {body}\n    ### END SOLUTION"
    test = f"assert {name}(0) == 0\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    return [
        cell(new_code_cell, name, answer, solution=True),
        cell(new_code_cell, f"test_{name}", test, grade=True, locked=True, points=points),
    ]


def write_master(
    course, essay=True, double_points=2, halve_test=STRICT, essay_points=3, bonus=(), name=QUIZ
):
    cells = [
        cell(new_markdown_cell, "title", "# Quiz", locked=True),
        *function("double", "x + x", "assert double(7717) == 15434", double_points),
        *function("halve", "x / 2", halve_test, 5),
        cell(new_code_cell, "figure", "'a long run would draw here'", locked=True),
    ]
    cells[-1].metadata.tags = ["experiment"]
    if essay:
        model = (
            "### BEGIN SOLUTION\nMODEL-ANSWER $x^2$\n\n**Rubric.** RUBRIC-TEXT\n### END SOLUTION"
        )
        cells += [
            cell(new_markdown_cell, "question", "Why does $x + 0$ equal $x$?", locked=True),
            cell(new_markdown_cell, "essay", model, grade=True, solution=True, points=essay_points),
        ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    for each in (each for each in cells if each.id in bonus):
        each.metadata.tags = ["bonus"]
    (course.solutions / name).mkdir(exist_ok=True)
    notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, course.solutions / name / "quiz.ipynb")


def answers(course, double="2 * x", halve="0.5 * x", essay="A sample essay.", outputs=None):
    """The released notebook, filled in."""
    notebook = nbformat.read(course.released(QUIZ) / "quiz.ipynb", 4)
    for each in notebook.cells:
        if body := {"double": double, "halve": halve}.get(each.id):
            each.source = f"def {each.id}(x):\n    return {body}"
        elif each.id == "essay":
            each.source = essay
        elif each.id == "figure":
            each.outputs = outputs or [new_output("display_data", {"image/png": PIXEL})]
    return nbformat.writes(notebook).encode()


def scripted_answers(course):
    """Script wherever a notebook can hold it, and code that prints what it was tested on."""
    everything = "\n\n".join(SCRIPTS)
    svg = '<svg xmlns="http://www.w3.org/2000/svg"><script>top.ran = 1</script></svg>'
    outputs = [
        new_output("display_data", {"image/png": PIXEL}),
        new_output("display_data", {"text/html": everything}),
        new_output("display_data", {"text/markdown": everything}),
        new_output("display_data", {"application/javascript": "window.ran = 1"}),
        new_output("display_data", {"image/svg+xml": svg}),
        new_output("display_data", {"image/png": '"><img src=x onerror="window.ran = 1">'}),
        new_output("stream", text=everything),
    ]
    essay = f"My sample essay.\n\n{everything}"
    keeping = "kept.append(x) or 2 * x\nkept = []"
    work = answers(course, double=keeping, essay=essay, outputs=outputs)
    notebook = nbformat.reads(work.decode(), 4)
    notebook.cells += [
        new_code_cell("print('kept:', kept)"),
        *map(new_markdown_cell, SCRIPTS),
        nbformat.v4.new_raw_cell(everything),
        new_code_cell(f"from IPython.display import HTML\nHTML({everything!r})"),
        new_code_cell(f"raise ValueError({everything!r})"),
    ]
    return nbformat.writes(notebook).encode()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def run(course, *arguments, ok=True):
    with contextlib.chdir(course.root):
        result = CliRunner().invoke(command_line, list(map(str, arguments)), catch_exceptions=False)
    assert (result.exit_code == 0) == ok, result.output
    return result


def nbgrader(folder, *arguments, ok=True):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (done.returncode == 0) == ok and "Traceback" not in done.stderr, done.stderr
    return done.stderr


def formgrader(course):
    """The object whose methods Formgrader's buttons call."""
    return NbGraderAPI(config=Course(course.root).config)


def page(course, student):
    (path,) = course.feedback(student, QUIZ).glob("*.html")
    return BeautifulSoup(path.read_text(), "html.parser")


def words(soup):
    return " ".join(soup.get_text().split())


def collect(course, files, *options, ok=True, name=QUIZ):
    archive = course.root / "download.zip"
    archive.write_bytes(zipped(files))
    return run(course, "collect", name, archive, *options, ok=ok).output


def submitted(course):
    """Each student's files, as {student: {name: bytes}}."""
    return {
        student: {
            str(path.relative_to(folder)): path.read_bytes()
            for folder in [course.submitted(student, QUIZ)]
            for path in folder.rglob("*")
            if path.is_file()
        }
        for student in course.submitters(QUIZ)
    }


def exported(course, *options, key="student_id"):
    rows = csv.DictReader(io.StringIO(run(course, "export", *options).stdout))
    return {row[key]: row for row in rows}


def mark(course, student, score, comment=None, question="essay", name=QUIZ):
    """What Formgrader stores when a marker types a score."""
    with open_gradebook(course) as gradebook:
        grade = gradebook.find_grade(question, QUIZ, name, student)
        grade.manual_score = score
        grade.needs_manual_grade = score is None and grade.auto_score is None
        if comment:
            answer = question.removeprefix("test_")
            gradebook.find_comment(answer, QUIZ, name, student).manual_comment = comment
        gradebook.db.commit()


def total(course, student):
    row = exported(course)[student]
    return row["status"], row["score"]


def for_markers(course, student):
    """The cells of the graded notebook that only markers see."""
    notebook = nbformat.read(course.autograded(student, QUIZ) / "quiz.ipynb", 4)
    cells = (c.source for c in notebook.cells if "markers-only" in c.metadata.get("tags", ()))
    return BeautifulSoup("".join(cells), "html.parser")


def resubmit(course, student, beside=(), **changes):
    """Collects new work, and returns what grading it prints."""
    files = {"quiz.ipynb": answers(course, **changes), **dict(beside)}
    collect(course, {f"{student}/{name}": content for name, content in files.items()})
    return run(course, "grade", QUIZ).output


def configure(course, *lines):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("\n" + "\n".join(lines) + "\n")


def copy_of(course, folder):
    return Course(shutil.copytree(course.root, folder, symlinks=True))


def students(course):
    """The ids that `course roster` lists."""
    return sorted(line.split()[0] for line in run(course, "roster").stdout.splitlines()[2:])


def listing(course, text, name="class.csv"):
    """Saves a roster, and returns the options that name it."""
    (course.root / name).write_text(text)
    return "--roster", name


def gradescope(submissions):
    """An export's files, from {number: (time, [username, ...], work)}."""
    files, lines = {}, []
    for number, (time, names, work) in submissions.items():
        files[f"assignment_9_export/submission_{number}/quiz.ipynb"] = work
        lines += [f"submission_{number}:", "  :submitters:"]
        for name in names:
            lines += [f"  - :name: Sample {name}", f"    :sid: '{name}'"]
            lines += [f"    :email: {name}@example.org"]
        lines += [f"  :created_at: {time}", "  :status: processed", "..."]
    return files | {"assignment_9_export/submission_metadata.yml": "\n".join(["---", *lines])}
