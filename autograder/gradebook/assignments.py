"""Keeps nbgrader's rows for an assignment and its submissions in line with the notebooks.

nbgrader's own methods commit row by row, and refuse any change of cells once a student has an
extension. These write within the caller's transaction.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, utils
from sqlalchemy.orm import Session

from autograder.errors import CourseError
from autograder.gradebook.hand_marks import MarkHistory, has_hand_marks
from autograder.gradebook.results import Question
from autograder.gradebook.tables import GradeRecord
from autograder.notebooks import roles

Notebooks = Mapping[str, NotebookNode]


def released_assignment(gradebook: api.Gradebook, name: str) -> api.Assignment:
    """The assignment's row. A CourseError lists the released ones if there is none."""
    try:
        return gradebook.find_assignment(name)
    except api.MissingEntry:
        released = ", ".join(sorted(assignment.name for assignment in gradebook.assignments))
        raise CourseError(
            f"{name!r} has not been released (so far: {released or 'nothing'}). "
            "Check the name, or run `course release` on it first."
        ) from None


def find_or_add_assignment(gradebook: api.Gradebook, name: str) -> api.Assignment:
    try:
        return gradebook.find_assignment(name)
    except api.MissingEntry:
        gradebook.db.add(assignment := api.Assignment(name, course_id=gradebook.course_id))
        gradebook.db.flush()
        return assignment


def find_or_add_submission(
    session: Session, assignment: api.Assignment, student: str
) -> api.SubmittedAssignment:
    """The student's submission, with a row for every mark and comment. Enrols them if need be."""
    keys = {"assignment_id": assignment.id, "student_id": student}
    if submission := session.query(api.SubmittedAssignment).filter_by(**keys).one_or_none():
        return submission
    if session.get(api.Student, student) is None:
        session.add(api.Student(id=student))
    session.add(submission := api.SubmittedAssignment(**keys))
    _add_missing_rows(session, submission, assignment)
    return submission


def graded_cells(assignment: api.Assignment) -> dict[Question, Any]:
    return {
        (notebook.name, cell.name): cell
        for notebook in assignment.notebooks
        for cell in (*notebook.grade_cells, *notebook.task_cells)
    }


def changed_questions(assignment: api.Assignment, notebooks: Notebooks) -> list[str]:
    """The ids of the graded cells that only one of the gradebook and the notebooks has."""
    return sorted({name for _, name in graded_cells(assignment).keys() ^ _points(notebooks).keys()})


def set_points(session: Session, assignment: api.Assignment, notebooks: Notebooks) -> None:
    """Gives each question its points, first filing the marks given out of the old ones."""
    points = _points(notebooks)
    for question, cell in graded_cells(assignment).items():
        if points.get(question, cell.max_score) != cell.max_score:
            for grade in cell.grades:
                record = session.get(GradeRecord, grade.notebook.assignment_id)
                basis = record and record.bases.get(question[0], {}).get(question[1])
                if record and basis and basis.points == cell.max_score:
                    MarkHistory(session, record.submission_id).file_mark(question, grade, basis)
            cell.max_score = points[question]


def save_cells(session: Session, assignment: api.Assignment, notebooks: Notebooks) -> None:
    """Records the cells of a release. Once anyone is graded, the questions must stay the same."""
    is_graded = any(map(_has_marks, assignment.submissions))
    if is_graded and (differing := changed_questions(assignment, notebooks)):
        raise CourseError(
            f"Work on {assignment.name} is already graded, so its graded cells can't be added, "
            f"removed or renamed: {', '.join(differing)}. Restore them, or release the new version "
            "under another name. To drop a question, set its points to 0."
        )
    set_points(session, assignment, notebooks)
    stored = {notebook.name: notebook for notebook in assignment.notebooks}
    for name in {*stored, *notebooks}:
        if name not in stored:
            session.add(row := api.Notebook(name=name, assignment_id=assignment.id))
            session.flush()
        row = stored.get(name) or row
        wanted = dict(_rows_for(notebooks[name])) if name in notebooks else {}
        _save_rows(session, row, wanted, keep_marked=is_graded)
        if name in notebooks:
            row.kernelspec = json.dumps(notebooks[name].metadata.get("kernelspec", {}))
        elif not is_graded:
            session.flush()
            session.expire(row)
            for each in (*row.submissions, row):
                session.delete(each)
    session.flush()
    session.expire_all()
    for submission in assignment.submissions:
        _add_missing_rows(session, submission, assignment)


def _points(notebooks: Notebooks) -> dict[Question, float]:
    return {
        (name, roles.grade_id(cell)): points
        for name, notebook in notebooks.items()
        for cell in notebook.cells
        if (points := roles.points(cell)) is not None
    }


def _has_marks(submission: api.SubmittedAssignment) -> bool:
    grades = (grade for notebook in submission.notebooks for grade in notebook.grades)
    return any(grade.auto_score is not None for grade in grades) or has_hand_marks(submission)


def _rows_for(notebook: NotebookNode) -> Iterator[tuple[tuple[type, str], dict[str, Any]]]:
    """The class, name and columns of each row that nbgrader's SaveCells would write."""
    for cell in notebook.cells:
        name, kind = roles.grade_id(cell), {"cell_type": cell.cell_type}
        if utils.is_grade(cell):
            yield (api.GradeCell, name), kind | {"max_score": roles.points(cell)}
        if utils.is_task(cell):
            yield (api.TaskCell, name), kind | {"max_score": roles.points(cell)}
        if utils.is_solution(cell):
            yield (api.SolutionCell, name), {}
        if roles.role(cell) is not roles.Role.FREE:
            source = {"source": cell.source, "checksum": cell.metadata.nbgrader.get("checksum")}
            yield (api.SourceCell, name), kind | source | {"locked": utils.is_locked(cell)}


def _save_rows(
    session: Session,
    notebook: api.Notebook,
    wanted: dict[tuple[type, str], dict[str, Any]],
    keep_marked: bool,
) -> None:
    """Adds, updates and deletes cells. `keep_marked` spares those that can hold a marker's work."""
    held = (*notebook.grade_cells, *notebook.task_cells, *notebook.solution_cells)
    stored = {(type(row), row.name): row for row in (*held, *notebook.source_cells)}
    for (table, name), columns in wanted.items():
        if (table, name) in stored:
            for column, value in columns.items():
                setattr(stored[table, name], column, value)
        elif not (keep_marked and table in (api.GradeCell, api.TaskCell)):
            session.add(table(name=name, notebook_id=notebook.id, **columns))
    for row in (row for key, row in stored.items() if key not in wanted):
        if row not in held:
            session.delete(row)
        elif not keep_marked:
            for table in (api.Grade, api.Comment):
                for dependent in session.query(table).filter_by(cell_id=row.id):
                    session.delete(dependent)
            session.delete(row)


def _add_missing_rows(
    session: Session, submission: api.SubmittedAssignment, assignment: api.Assignment
) -> None:
    stored = {notebook.notebook_id: notebook for notebook in submission.notebooks}
    with session.no_autoflush:
        for notebook in assignment.notebooks:
            if not (theirs := stored.get(notebook.id)):
                submission.notebooks.append(
                    theirs := api.SubmittedNotebook(notebook_id=notebook.id)
                )
            for rows, table, cells in (
                (theirs.grades, api.Grade, notebook.grade_cells),
                (theirs.comments, api.Comment, notebook.solution_cells),
            ):
                present = {row.cell_id for row in rows}
                missing = (
                    cell for cell in (*cells, *notebook.task_cells) if cell.id not in present
                )
                rows.extend(table(cell_id=cell.id) for cell in missing)
    session.flush()
