"""Says in words how a regrade moved a total, and why."""

from dataclasses import dataclass

from autograder.gradebook.grades import AWAITING_MARKS, StudentGrade


@dataclass(frozen=True)
class Total:
    """A grade in words, taken before or after a regrade."""

    total: str
    parts: dict[str, str]

    @classmethod
    def of(cls, grade: StudentGrade) -> Total:
        parts = {
            grade_id if len(grade.recorded.penalties) == 1 else f"{notebook}/{grade_id}": (
                "unmarked" if mark is None else _number(mark)
            )
            for (notebook, grade_id), mark in grade.marks.items()
        }
        if grade.score is not None:
            total = _number(grade.score)
        elif grade.status == AWAITING_MARKS:
            total = f"{_number(grade.earned - grade.penalty)} so far"
        else:
            return cls(f"no score ({grade.status})", {})
        return cls(total, parts | {"late penalty": _number(grade.penalty)})

    def moved_to(self, new: Total, reasons: list[str]) -> str | None:
        """A sentence on how and why the total moved, or None if it did not."""
        if self.total == new.total:
            return None
        moves = [
            f"{name} {was} to {new.parts[name]}"
            for name, was in self.parts.items()
            if new.parts.get(name, was) != was
        ]
        why = " and ".join(reasons) or "it was graded again with nothing changed"
        return f"{self.total} to {new.total}, as {why}{': ' * bool(moves)}{', '.join(moves)}."


def _number(value: float) -> str:
    return f"{round(value, 4):g}"
