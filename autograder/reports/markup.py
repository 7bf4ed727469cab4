"""Turns Markdown, HTML or code into HTML that runs nothing and loads nothing.

Some texts take quadratic time here, so students' text comes through `renderer.Renderer`.
"""

import re
from html import escape
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

MAX_FORMULA = 2_000

EMBEDDED_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|svg\+xml);base64,[\w+/=\s]*")
MACRO = re.compile(r"\\(def|(re)?new(command|environment)|DeclareMathOperator)")
MATH_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mfrac", "msqrt", "mroot"),
    *("mtable", "mtr", "mtd"),
}
MATH_ATTRIBUTES = {"display", "stretchy", "fence", "accent", "mathvariant", "linethickness"}


def _safe_attribute(tag: str, name: str, value: str) -> str | None:
    if name == "src":
        return value if EMBEDDED_PICTURE.fullmatch(value) else None
    if name == "href":
        # No relative links: nbconvert would turn "files/javascript:..." into "javascript:...".
        return value if value.startswith(("https://", "http://")) else None
    return value


sanitise = nh3.Cleaner(
    tags=(nh3.ALLOWED_TAGS - {"area", "map"}) | MATH_TAGS,
    attributes={
        "a": {"href"},
        "img": {"src", "alt", "width"},
        "ol": {"start"},
        **dict.fromkeys(("td", "th"), {"colspan", "rowspan"}),
        **dict.fromkeys(MATH_TAGS, MATH_ATTRIBUTES),
        "mspace": {"width"},
    },
    attribute_filter=_safe_attribute,
    url_schemes={"http", "https", "data"},
).clean


def _formula(tex: str, options: dict[str, Any]) -> str:
    """MathML, which browsers draw with no script; TeX that won't convert is shown as typed."""
    as_typed = f"<code>{escape(tex)}</code>"
    if len(tex) > MAX_FORMULA or MACRO.search(tex):  # macros can expand without end
        return as_typed
    try:
        return convert(tex, display="block" if options["display_mode"] else "inline")
    except Exception:  # the converter's errors share no base class
        return as_typed


_markdown = (
    MarkdownIt("commonmark")
    .enable(["table", "strikethrough"])
    .use(dollarmath_plugin, renderer=_formula, double_inline=True, allow_labels=False)
)


def render_markdown(source: str) -> str:
    return sanitise(_markdown.render(source))


def highlight_python(source: str) -> str:
    return highlight(source, PythonLexer(), _formatter)


_formatter = HtmlFormatter(nowrap=True)
CONVERTERS = {"markdown": render_markdown, "html": sanitise, "python": highlight_python}


def as_markdown(html: str, style: str = "") -> str:
    """One unbroken HTML block, which every Markdown renderer passes through untouched."""
    line = html.strip().replace("\r", "&#13;").replace("\n", "&#10;")
    return f'<div style="{style}">{line}</div>' if style else f"<div>{line}</div>"
