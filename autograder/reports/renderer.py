"""Renders a student's text within limits, so that no one submission can stall a class."""

import re
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from html import escape
from itertools import accumulate

from autograder.reports.markup import CONVERTERS, EMBEDDED_PICTURE, render_markdown
from autograder.reports.render_process import RenderProcess

NOTEBOOK_SECONDS = 3.0  # of computing, for all of one notebook's texts
MAX_MARKDOWN = 100_000  # characters, pictures apart
MAX_GROWTH = 100  # times a text's length; a browser would stall on what is longer still
MAX_DEPTH = 100  # of nested tags
# Up to these lengths even the worst text is quick, so it needs no process of its own.
SHORT = {"markdown": 1_000, "html": 20_000, "python": 3_000}
PAIRED_TAG = re.compile(r"<(/?)(?!(?:br|col|hr|img|wbr)\b)\w")

_process = RenderProcess()
_one_at_a_time = threading.Lock()
render_instructors = lru_cache(maxsize=512)(render_markdown)  # a class shares the questions


class Renderer:
    """Renders the texts of one notebook or page. What is past a limit is shown as plain text."""

    def __init__(self, instructors: Collection[str] = ()) -> None:
        """`instructors` holds Markdown that is the instructor's own, and needs no limits."""
        self._instructors = instructors
        self._seconds = 0.0

    def markdown(self, source: str) -> str:
        if source in self._instructors:
            return render_instructors(source)
        text = EMBEDDED_PICTURE.sub("(a picture)", source)
        html = self._convert("markdown", source) if len(text) <= MAX_MARKDOWN else None
        if html is not None:
            return html
        cut = f" and cut after {MAX_MARKDOWN:,} characters" if len(text) > MAX_MARKDOWN else ""
        return (
            f"<pre>{escape(text[:MAX_MARKDOWN])}</pre>"
            f"<p><em>Too large or intricate to format, so shown as plain text{cut}.</em></p>"
        )

    def html(self, source: str) -> str:
        """Sanitised HTML, or nothing past a limit, since an output has a plain form too."""
        return self._convert("html", source) or ""

    def python(self, source: str) -> str:
        return self._convert("python", source) or escape(source)

    def _convert(self, kind: str, source: str) -> str | None:
        if self._seconds >= NOTEBOOK_SECONDS:
            return None
        if len(source) <= SHORT[kind]:
            began = time.thread_time()
            html, seconds = _convert_short(kind, source), time.thread_time() - began
        else:
            with _one_at_a_time:
                html, seconds = _process.convert(kind, source)
        self._seconds += seconds
        if html is None or len(html) > MAX_GROWTH * (len(source) + 10):
            return None
        return html if _depth(html) <= MAX_DEPTH else None


@lru_cache(maxsize=512)  # many students write the same
def _convert_short(kind: str, source: str) -> str | None:
    with suppress(RecursionError):
        return CONVERTERS[kind](source)
    return None


def _depth(html: str) -> int:
    """How deeply the tags of well-formed HTML are nested."""
    return max(accumulate(-1 if end else 1 for end in PAIRED_TAG.findall(html)), default=0)
