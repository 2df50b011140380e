"""Figures as SVG files, the same bytes in every run."""

import io

import matplotlib
import matplotlib.figure
import matplotlib.style

from ..results.exhibits import Figure

STYLE = {
    "svg.hashsalt": "verify",
    "svg.fonttype": "none",
    "text.parse_math": False,  # a user's name for a kernel stays text
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
    "legend.frameon": False,
    "axes.prop_cycle": matplotlib.cycler(
        color=["#0072b2", "#8c564b", "#d55e00", "#009e73", "#cc79a7"]
    ),
}


def drawn(figure: Figure) -> bytes:
    """The figure as SVG, whatever a matplotlibrc or the caller has set."""
    assert figure.draw
    with matplotlib.style.context(["default", STYLE]):
        canvas = matplotlib.figure.Figure(figsize=(7.2, 4.2), layout="constrained")
        figure.draw(canvas)
        buffer = io.BytesIO()
        canvas.savefig(
            buffer, format="svg", metadata={"Date": None, "Creator": "Written by verify"}
        )
    return buffer.getvalue()
