"""A feedback page as a notebook, for an LMS that will name the file .ipynb whatever it holds."""

import json
import re
from collections.abc import Callable

# Jupyter drops the page's styles, so plain tags must give it its shape.
RESTYLED: dict[str, str | Callable[[re.Match[str]], str]] = {
    r'<summary>\s*(<span class="sign".*?</span>)\s*<h3>(.*?)</h3>': r"<summary>\1 <b>\2</b>:",
    r'<details class="card': r'<hr><details class="card',
    r'<p class="eyebrow">(.*?)</p>': r"<p><i>\1</i></p>",
    r'<div class="total">(.*?)</div>': r"<h2>\1</h2>",
    r">[^<]+": lambda text: text[0].replace(
        "$", "<span>&#36;</span>"
    ),  # or two would enclose a formula
    r"\r?\n": "&#10;",  # or a blank line would end the HTML, and start Markdown
}
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def page_as_notebook(page: str) -> bytes:
    """A notebook of one Markdown cell, which holds the page's body as HTML."""
    body = page.partition("<main>")[2].rpartition("</main>")[0].strip()
    for pattern, replacement in RESTYLED.items():
        body = re.sub(pattern, replacement, body)
    cells = [{"cell_type": "markdown", "metadata": {}, "source": f"<div>{body}</div>"}]
    version = {"nbformat": 4, "nbformat_minor": 4}
    return json.dumps({"cells": cells, "metadata": {"kernelspec": KERNEL}, **version}).encode()
