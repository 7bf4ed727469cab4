"""The templates behind the feedback page and the class report."""

import re
from base64 import b64encode
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path
from textwrap import dedent
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from autograder.course import Course
from autograder.course.settings import CourseSettings
from autograder.course.times import course_zone, local_time
from autograder.reports.markup import sanitise
from autograder.reports.renderer import Renderer
from autograder.reports.sanitising import PICTURE_TYPES

COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def render_page(template: str, course: Course, **values: Any) -> bytes:
    """Fills a template. Cells among `values` must have been through `sanitise_notebook`."""
    renderer = Renderer()
    parts = _templates.get_template(template).generate(
        book=(CourseSettings(course.config).book_url or "").rstrip("/"),
        when=partial(local_time, zone=course_zone(course)),
        section_title=partial(section_title, course.root),
        python=lambda source: Markup(renderer.python(source)),
        **values,
    )
    # JSON can carry half a surrogate pair.
    return b"".join([part.encode(errors="replace") for part in parts])


def question_title(grade_id: str) -> str:
    return grade_id.removeprefix("test_")


@lru_cache(maxsize=512)
def section_title(root: Path, section: str) -> str:
    """A link's title: 'book/02-kmeans.html#update-step' is 'Chapter 2: The update step'."""
    page, _, label = section.partition("#")
    source = root / Path(page).with_suffix(".md") if page else root
    text = source.read_text("utf-8") if source.is_file() else ""
    heading = re.search(rf"^\({re.escape(label)}\)=\s+#+ (.+)", text, re.M)
    title = re.sub("[$`]", "", heading[1]) if heading else label.replace("-", " ").capitalize()
    number = re.match(r"\d+", source.stem)
    chapter = f"Chapter {int(number[0])}" if number else Path(page).stem
    return ": ".join(filter(None, (chapter, title)))


@lru_cache(maxsize=512)  # a class shares most of its verdicts
def _verdict(message: str) -> Markup:
    """Plain text, in which `names` and indented examples are set as code."""
    parts = []
    for paragraph in message.strip("\n").split("\n\n"):
        for is_example, lines in groupby(paragraph.split("\n"), lambda line: line[:1] == " "):
            text = str(escape(dedent("\n".join(lines))))
            named = re.sub(r"`([^`\n]+)`", r"<code>\1</code>", text)
            parts.append(f"<pre>{text}</pre>" if is_example else f'<p class="message">{named}</p>')
    return Markup("".join(parts))


def _picture(data: dict[str, str]) -> Markup | None:
    """The address of an output's picture, if it has one, for a double-quoted attribute."""
    if not (kind := next((kind for kind in PICTURE_TYPES if kind in data), None)):
        return None
    content = data[kind]
    if kind == "image/svg+xml":
        content = b64encode(content.encode(errors="replace")).decode()
    # Only a quotation mark could end the attribute, and escaping megabytes in full is slow.
    return Markup(f"data:{kind};base64," + content.replace('"', ""))


_templates = Environment(
    loader=PackageLoader("autograder.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters.update(
    points=lambda value: f"{round(value, 2):g}",
    question_title=question_title,
    verdict=_verdict,
    sanitised=lambda html: Markup(sanitise(html)),
    uncoloured=lambda text: COLOUR_CODE.sub("", text),
    picture=_picture,
)
