"""Runs one of the instructor's test cells and says what it earned, giving nothing hidden away."""

import ast
import contextlib
import io
import math
import numbers
import signal
import threading
import traceback
import warnings
from collections.abc import Iterator
from dataclasses import replace
from types import CodeType
from typing import Any

import numpy as np

from autograder.errors import CourseError
from autograder.judge.connection import GraderFailure, NoSandbox, RunnerLost, TooSlow
from autograder.judge.namespace import Namespace
from autograder.judge.remote import CannotCross
from autograder.judge.session import Session
from autograder.judge.verdict import NoMarks, Verdict
from autograder.notebooks.master import MasterCell
from autograder.notebooks.statements import Statement, parse, statements

FILENAME = "<test>"
NOT_ANSWERED = "Not answered yet: the code still raises NotImplementedError."
JUDGE_SECONDS = 120  # of the judge's own computing, for one test


def run_test(cell: MasterCell, namespace: Namespace, session: Session) -> Verdict:
    if not statements(cell.full.source) and parse(cell.full.source) is None:
        raise GraderFailure(f"the test {cell.grade_id} is not valid Python")
    session.begin()
    namespace.forget_students_names()
    printed = io.StringIO()
    with _contained():
        verdict = _run_statements(cell, namespace, session, printed)
    return replace(verdict, hint=printed.getvalue())


def _run_statements(
    cell: MasterCell, namespace: Namespace, session: Session, printed: io.StringIO
) -> Verdict:
    """Runs a test, and keeps in `printed` what its visible lines print."""
    value = None
    for statement in statements(cell.full.source):
        is_visible = cell.hidden_lines.isdisjoint(statement.lines)
        stream = printed if is_visible else io.StringIO()
        try:
            namespace.visible = is_visible and not statement.is_definition
            with contextlib.redirect_stdout(stream), contextlib.redirect_stderr(stream):
                value = eval(_compiled(statement), namespace)
        except NoMarks as failed:
            return failed.verdict
        except RunnerLost as lost:
            return Verdict(0, f"Your code was stopped: {lost.failure}.")
        except CannotCross as problem:
            return Verdict(0, str(problem))
        except GraderFailure, TooSlow, NoSandbox, KeyboardInterrupt:
            raise
        except BaseException as error:  # pytest's failures are not Exceptions
            return Verdict(0, _explain(error, statement, is_visible, cell))
    if session.lost and not isinstance(value, Verdict):  # a bare `except:` swallowed it
        return Verdict(0, f"Your code was stopped: {session.lost}.")
    return award(value, cell.points or 0)


def _compiled(statement: Statement) -> CodeType:
    if isinstance(statement.node, ast.Expr):
        return compile(ast.Expression(statement.node.value), FILENAME, "eval", optimize=0)
    return compile(ast.Module([statement.node], []), FILENAME, "exec", optimize=0)


def award(value: Any, points: float) -> Verdict:
    """The verdict for a test's last value: a number is partial credit, and False fails."""
    verdict = Verdict(points, "Passed.", passed=True)
    if isinstance(value, Verdict):
        verdict = replace(value, passed=value.passed or 0 < points <= value.score)
    elif isinstance(value, bool | np.bool_):
        verdict = verdict if value else Verdict(0, "The test came out false.")
    elif isinstance(value, numbers.Real) and value != points:
        score = float(value) if 0 <= value <= points else 0  # type: ignore[operator]
        verdict = Verdict(score, "Not every test passed.")
    if math.isnan(verdict.score) or not 0 <= verdict.score <= points + 1e-9:
        raise GraderFailure(f"a test worth {points:g} awarded {verdict.score:g}")
    return verdict


def _explain(error: BaseException, statement: Statement, visible: bool, cell: MasterCell) -> str:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    where = f"The test `{statement.source.splitlines()[0]}`" if visible else "A hidden test"
    if failure := getattr(error, "student_failure", None):
        if failure.name == "NotImplementedError":
            return NOT_ANSWERED
        # The student's text could quote the hidden arguments.
        return (
            f"{where} failed: your code raised {failure if visible else failure._replace(text='')}."
        )
    if isinstance(error, NameError) and frames[-1].f_code.co_name == "__missing__":
        return f"`{error.name}` is not defined."
    modules = {frame.f_globals.get("__name__", "") for frame in frames}
    in_checks = any(m.startswith("autograder.") and not m.startswith(__package__) for m in modules)
    if isinstance(error, CourseError | ImportError | SyntaxError | MemoryError) or in_checks:
        cause = error.format_message() if isinstance(error, CourseError) else repr(error)
        raise GraderFailure(f"the test {cell.grade_id} broke: {cause}") from error
    # An assert's own message is written for students; a library's would show the expected value.
    is_own_assert = isinstance(error, AssertionError) and frames[-1].f_code.co_filename == FILENAME
    detail = str(error).strip()[:1000] if visible or is_own_assert else ""
    if not isinstance(error, AssertionError):
        detail = ": ".join(filter(None, (type(error).__name__, detail)))
    return f"{where} failed: {detail}" if detail else f"{where} failed."


@contextlib.contextmanager
def _contained() -> Iterator[None]:
    """Silences warnings, and stops the test if it computes without end."""

    def give_up(*_: Any) -> None:
        raise GraderFailure(f"a test computed for more than {JUDGE_SECONDS} s")

    with contextlib.ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        if threading.current_thread() is threading.main_thread():
            stack.callback(
                signal.signal, signal.SIGVTALRM, signal.signal(signal.SIGVTALRM, give_up)
            )
            stack.callback(signal.setitimer, signal.ITIMER_VIRTUAL, 0)
            signal.setitimer(signal.ITIMER_VIRTUAL, JUDGE_SECONDS)
        yield
