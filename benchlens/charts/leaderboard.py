"""The overall ranking, with the range of ranks that the evidence allows."""

import altair as alt
import polars as pl

from benchlens.charts.style import BLUE, MUTED, SKY, Chart

WIDTH = 420


def rank_ranges(rows: pl.DataFrame) -> Chart:
    """Rows of fct_leaderboard, best first."""
    last = max(rows.select(pl.max_horizontal("rank", "rank_high")).to_series().to_list())
    ticks = [1, *range(step := max(1, 5 * round(last / 40)), int(last) + 1, step)]
    scale = alt.Scale(domain=[0.5, last + 0.5], nice=False, zero=False)
    axis = alt.Axis(title="Rank", orient="top", values=ticks, format="d")
    columns = ["model", "rank", "rank_low", "rank_high", "n_benchmarks", "coverage"]
    base = alt.Chart(rows.select(columns)).encode(
        alt.Y("model:N", title=None, scale=alt.Scale(domain=rows["model"].to_list())).axis(
            ticks=False, domain=False, grid=True, labelPadding=8
        ),
        tooltip=["model:N", *(alt.Tooltip(f"{name}:Q", format=".4~r") for name in columns[1:])],
    )
    heading = alt.Chart(pl.DataFrame({"text": ["Coverage"]})).encode(text="text:N")
    return alt.layer(
        base.transform_filter("isValid(datum.rank_low)")
        .mark_rule(color=SKY, strokeWidth=5, strokeCap="round", opacity=0.7)
        .encode(alt.X("rank_low:Q", scale=scale, axis=axis), x2="rank_high:Q"),
        base.mark_point(filled=True, color=BLUE, size=50, opacity=1).encode(
            alt.X("rank:Q", scale=scale, axis=axis)
        ),
        base.mark_text(align="right", x=WIDTH + 52, color=MUTED).encode(
            alt.Text("coverage:Q", format=".0%")
        ),
        heading.mark_text(align="right", x=WIDTH + 52, y=-26, color=MUTED),
    ).properties(width=WIDTH, height=16 * len(rows))
