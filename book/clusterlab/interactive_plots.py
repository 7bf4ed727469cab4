"""Plotly figures with a slider. Every step is computed beforehand, so they need no kernel."""

import html
import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go
from IPython.display import display
from numpy.typing import ArrayLike
from plotly.basedatatypes import BaseTraceType
from plotly.subplots import make_subplots

from clusterlab.plots import COLOURS, GREY, INK

CONTROLS_HEIGHT = 110
AXIS = {
    "automargin": True,
    "linecolor": GREY,
    "showgrid": False,
    "showline": True,
    "ticks": "outside",
    "zeroline": False,
}
TEMPLATE = go.layout.Template(
    layout={
        "colorway": COLOURS,
        "dragmode": False,
        "font": {"color": INK, "size": 13},
        "hovermode": False,
        "showlegend": False,
        "xaxis": AXIS | {"title": {"standoff": 6}},
        "yaxis": AXIS | {"title": {"standoff": 6}},
    }
)
# Plotly's numbers for circle, square, triangle-up, diamond, triangle-down, cross and so on.
SYMBOLS = np.array([0, 1, 5, 2, 6, 3, 7, 14, 8], dtype=np.uint8)


class Step(NamedTuple):
    """One position of a slider: its label, what is drawn there, and a sentence about it."""

    label: str
    traces: Sequence[BaseTraceType]
    note: str = ""


def canvas(
    columns: int = 1, rows: int = 1, titles: Sequence[str] = (), **options: Any
) -> go.Figure:
    """An empty figure. Its panels are numbered from 1, along the rows."""
    figure = make_subplots(rows, columns, subplot_titles=titles, **options)
    return figure.update_layout(template=TEMPLATE).update_annotations(font_size=14)


def on(panel: int) -> dict[str, str]:
    """The keywords that put a trace on a panel, as in `go.Bar(y=heights, **on(2))`."""
    suffix = "" if panel == 1 else panel
    return {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}


def equal_axes(figure: go.Figure, X: ArrayLike | None = None, panel: int = 1) -> None:
    """Make a panel a map: one scale on both axes, no ticks, and fixed limits around X if given."""
    x, y = figure.layout[f"xaxis{panel}"], figure.layout[f"yaxis{panel}"]
    # Without frames, two maps side by side read as one.
    frame = {"visible": len([*figure.select_xaxes()]) > 1, "mirror": True, "linecolor": "#cccccc"}
    x.update(frame, ticks="", showticklabels=False)
    y.update(frame, ticks="", showticklabels=False, scaleanchor=on(panel)["xaxis"])
    if X is not None:
        points = np.asarray(X)
        low, high = points.min(axis=0), points.max(axis=0)
        margin = 0.05 * (high - low)
        x.range, y.range = np.transpose([low - margin, high + margin])[:2].tolist()


def points(
    X: ArrayLike, labels: ArrayLike | None = None, *, panel: int = 1, size: float = 6
) -> go.Scatter:
    """A scatter trace with a colour and a shape for each integer label; -1 or none is grey."""
    x, y = np.asarray(X, dtype=np.float32)[:, :2].T
    codes = np.full(len(x), -1) if labels is None else np.asarray(labels)
    marker = {
        "size": size,
        "color": np.where(codes < 0, 0, 1 + codes % len(COLOURS)).astype(np.uint8),
        "colorscale": [GREY, *COLOURS],
        "cmin": 0,
        "cmax": len(COLOURS),
        "symbol": SYMBOLS[codes.clip(0) % len(SYMBOLS)],
    }
    return go.Scatter(x=x, y=y, mode="markers", marker=marker, **on(panel))


def crosses(centers: ArrayLike, *, panel: int = 1) -> go.Scatter:
    """A trace that marks cluster centres."""
    x, y = np.asarray(centers)[:, :2].T
    marker = {"symbol": "x", "size": 14, "color": INK, "line": {"color": "white", "width": 1.5}}
    return go.Scatter(x=x, y=y, mode="markers", marker=marker, **on(panel))


def show_steps(
    figure: go.Figure,
    steps: Sequence[Step],
    *,
    prefix: str,
    alt: str,
    start: int = 0,
    height: int = 380,
) -> None:
    """Show `figure` with a slider over `steps`. Traces already in it stay at every step."""
    figure = go.Figure(figure)
    owners = [None] * len(figure.data) + [i for i, step in enumerate(steps) for _ in step.traces]
    figure.add_traces([trace for step in steps for trace in step.traces])
    for trace, owner in zip(figure.data, owners, strict=True):
        trace.visible = owner in (None, start)
    positions = [
        {
            "label": str(step.label),
            "method": "update",
            "args": [{"visible": [o in (None, i) for o in owners]}, {"title.text": step.note}],
        }
        for i, step in enumerate(steps)
    ]
    slider = {"active": start, "currentvalue": {"prefix": prefix}, "pad": {"t": 40}}
    figure.update_layout(
        sliders=[slider | {"steps": positions}],
        title={"text": steps[start].note, "font": {"size": 14}},
        height=height + CONTROLS_HEIGHT,
        margin={"l": 10, "r": 10, "t": 70, "b": 40},
        meta={"controls_height": CONTROLS_HEIGHT},
    )
    data = figure.to_json()
    page = (
        f'<div class="interactive"><div class="plot" role="img" aria-label="{html.escape(alt)}">'
        f'</div><script type="application/json">{data}</script></div>'
    )
    # JupyterLab draws the first; the book draws the second, with book/_static/interactive.js.
    display({"application/vnd.plotly.v1+json": json.loads(data), "text/html": page}, raw=True)
