"""Why a piece of student code gave no result."""

import traceback
from typing import Literal, NamedTuple

Kind = Literal["exception", "forbidden", "unsendable", "timeout", "crash"]
CELL_PREFIX = "<cell "
MAX_TEXT = 500


class Failure(NamedTuple):
    """How student code failed. An exception's `text` is theirs, and may quote the arguments."""

    kind: Kind
    name: str = ""  # the exception's class, or the forbidden routine
    text: str = ""
    line: str = ""  # the student's source line that raised

    @classmethod
    def of(cls, error: BaseException, depth: int = -1) -> Failure:
        """Describes an error by the student's frame at `depth`, by default the innermost."""
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.line or "" for frame in frames if frame.filename.startswith(CELL_PREFIX)]
        line = lines[depth] if lines else ""
        return cls("exception", type(error).__name__, str(error)[:MAX_TEXT], line[:MAX_TEXT])

    def __str__(self) -> str:
        if self.kind == "forbidden":
            return f"it calls {self.name}"
        cause = ": ".join(filter(None, (self.name, self.text)))
        return f"{cause} (at `{self.line}`)" if self.line else cause
