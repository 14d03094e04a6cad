"""One look for every chart. The colours are Okabe and Ito's, safe for colour-blind readers."""

from collections.abc import Sequence
from typing import Any

import altair as alt

INK = "#1f2933"
MUTED = "#616e7c"
FAINT = "#d9dee3"
BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW = PALETTE = [
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#b5a900",
]
DIVERGING = ["#b35806", "#f1a340", "#f7f7f7", "#67a9cf", "#08519c"]
FONT = "Helvetica, Arial, Liberation Sans, sans-serif"

CONFIG: dict[str, Any] = {
    "font": FONT,
    "background": "white",
    "padding": 12,
    "view": {"stroke": None},
    "range": {"category": PALETTE, "diverging": DIVERGING},
    "mark": {"color": BLUE},
    "text": {"color": INK, "fontSize": 11},
    "title": {
        "anchor": "start",
        "color": INK,
        "fontSize": 15,
        "subtitleColor": MUTED,
        "subtitleFontSize": 11,
        "subtitlePadding": 5,
        "offset": 12,
    },
    "axis": {
        "labelColor": INK,
        "labelFontSize": 11,
        "labelLimit": 260,
        "titleColor": MUTED,
        "titleFontSize": 11,
        "titleFontWeight": "normal",
        "gridColor": "#eef1f4",
        "domainColor": FAINT,
        "tickColor": FAINT,
    },
    "legend": {"labelColor": INK, "labelFontSize": 11, "titleColor": MUTED, "titleFontSize": 11},
}


def finish(chart: Any, title: str, subtitle: Sequence[str] = ()) -> alt.TopLevelMixin:
    """Give a whole chart its title, the lines that say how to read it, and the common look."""
    heading = alt.Title(title, subtitle=list(subtitle))
    return chart.properties(title=heading).configure(**CONFIG)
