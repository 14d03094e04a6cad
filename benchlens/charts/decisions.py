"""Charts of intervals, picks, predictions and suspects."""

from collections.abc import Mapping

import altair as alt
import polars as pl

from benchlens.charts.style import BLUE, FAINT, GREY, INK, MUTED, ORANGE, PALETTE, RED, Chart

WIDTH = 420


def intervals(
    rows: pl.DataFrame, title: str, colours: Mapping[str, str], zero: bool = False
) -> Chart:
    """A dot and a bar for each row, in order. Columns: name, value, low, high and kind."""
    shown = {kind: colour for kind, colour in colours.items() if kind in rows["kind"]}
    scale, axis = (
        alt.Scale(zero=zero, padding=10, nice=False),
        alt.Axis(title=title, orient="top", tickCount=7),
    )
    base = alt.Chart(rows.select("name", "value", "low", "high", "kind")).encode(
        alt.Y("name:N", title=None, scale=alt.Scale(domain=rows["name"].to_list())).axis(
            ticks=False, domain=False, grid=True, labelPadding=8
        ),
        alt.Color("kind:N", title=None)
        .scale(domain=list(shown), range=list(shown.values()))
        .legend(orient="bottom", labelLimit=300, symbolOpacity=1),
        tooltip=[
            "name:N",
            "kind:N",
            *(alt.Tooltip(f"{n}:Q", format=".4~r") for n in ("value", "low", "high")),
        ],
    )
    layers = [
        base.transform_filter("isValid(datum.low)")
        .mark_rule(strokeWidth=5, strokeCap="round", opacity=0.35)
        .encode(alt.X("low:Q", scale=scale, axis=axis), x2="high:Q"),
        base.mark_point(filled=True, size=50, opacity=1).encode(
            alt.X("value:Q", scale=scale, axis=axis)
        ),
    ]
    if zero:
        line = alt.Chart(pl.DataFrame({"value": [0]})).mark_rule(color=INK)
        layers.insert(0, line.encode(alt.X("value:Q", scale=scale, axis=axis)))
    return alt.layer(*layers).properties(width=WIDTH, height=max(17 * len(rows), 40))


def bars(rows: pl.DataFrame, name: str, value: str, title: str, strong: str | None = None) -> Chart:
    """A labelled bar for each row, in order. With `strong`, only that row is coloured."""
    data = rows.select(name=name, value=value).drop_nulls()
    colours = [BLUE if strong in (None, label) else GREY for label in data["name"]]
    data = data.with_columns(colour=pl.Series(colours, dtype=pl.String))
    base = alt.Chart(data).encode(
        alt.Y("name:N", title=None, sort=None).axis(ticks=False, labelPadding=6),
        alt.X("value:Q", title=title).axis(orient="top", tickCount=5),
    )
    return alt.layer(
        base.mark_bar(height=12).encode(alt.Color("colour:N", scale=None)),
        base.mark_text(align="left", dx=4, color=MUTED).encode(alt.Text("value:Q", format=".1f")),
    ).properties(width=260, height=max(17 * len(data), 17))


def benchmark_pick(backtest: pl.DataFrame, dropped: pl.DataFrame) -> alt.HConcatChart:
    """How the rules compare on unseen models, beside the error on each dropped benchmark."""
    ours = backtest["rule"][0]
    titles = {
        "error": "Median error on dropped benchmarks, points",
        "order_changes": "Pairs that change order on one of them, %",
        "overall_order_changes": "Pairs that change order overall, %",
    }
    known = [name for name in titles if backtest[name].count()]
    rules = alt.vconcat(*(bars(backtest, "rule", n, titles[n], ours) for n in known), spacing=24)
    each = bars(dropped, "benchmark", "error", "Median error when dropped, points")
    return alt.hconcat(rules, each, spacing=40)


def suspect_map(questions: pl.DataFrame) -> Chart:
    """Questions by miss rate and discrimination. Columns: those two, item_id, question, reason."""
    reasons = sorted(questions["reason"].drop_nulls().unique())
    colours = [RED, BLUE, ORANGE, *PALETTE[2:5], INK][: len(reasons)]
    data = questions.with_columns(pl.col("reason").fill_null("not suspect"))
    points = (
        alt.Chart(data.sort(pl.col("reason") != "not suspect", "item_id"))
        .mark_circle(size=26, opacity=0.8)
        .encode(
            alt.X("suspect_score:Q", title="Suspect score").scale(domain=[0, 1], padding=6),
            alt.Y("irt_discrimination:Q", title="IRT discrimination"),
            alt.Color("reason:N", title=None)
            .scale(domain=[*reasons, "not suspect"], range=[*colours, FAINT])
            .legend(labelLimit=320),
            tooltip=["item_id:N", "question:N", "reason:N", "likely_key:N"],
        )
    )
    line = alt.Chart(pl.DataFrame({"y": [0]})).mark_rule(color=MUTED).encode(y="y:Q")
    return alt.layer(line, points).properties(width=WIDTH, height=320)
