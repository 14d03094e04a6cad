"""The finished charts of decisions."""

from typing import TYPE_CHECKING

import altair as alt
import polars as pl

from benchlens.charts import decisions as draw
from benchlens.charts.style import BLUE, MUTED, ORANGE, RED, finish
from benchlens.errors import BenchlensError, UsageError
from benchlens.phrases import counted, listed, part_of
from benchlens.views.decisions import benchmark_with_questions, prediction_rows, standing_rows
from benchlens.views.study import counted_benchmarks, lower_is_better, source_text
from benchlens.workspace.warehouse import Warehouse

if TYPE_CHECKING:
    from benchlens.analysis.decisions.benchmark_pick import BenchmarkPick

MOST_POINTS = 5000


def standings(
    warehouse: Warehouse, study: str, benchmark: str | None = None, top: int = 60
) -> alt.TopLevelMixin:
    """The best `top` models on a benchmark, or on the study's only one, with standard errors."""
    if benchmark is None:
        if len(names := counted_benchmarks(warehouse, study)) != 1:
            raise UsageError(
                f"Name a benchmark with --benchmark: {listed(names) or 'none has scores'}."
            )
        (benchmark,) = names
    benchmark = warehouse.name("benchmark", benchmark, study)
    ranked = standing_rows(warehouse, study, benchmark).frame().drop_nulls("rank")
    if ranked.is_empty():
        raise BenchlensError(f"No model has a score on {benchmark}.")
    kinds = {True: "tied with the best", False: "clearly behind another", None: "not tested"}
    rows = ranked.head(top).select(
        name="model",
        value="score",
        low=pl.col("score") - pl.col("se").cast(pl.Float64),
        high=pl.col("score") + pl.col("se").cast(pl.Float64),
        kind=pl.Series([kinds[tied] for tied in ranked["is_tied_with_best"].head(top)]),
    )
    key = f"{part_of(top, len(ranked), 'model')}."
    if rows["low"].count():
        key += " Bars: one standard error. Ties come from tests of pairs, not from overlap."
    title = _score_title(benchmark in lower_is_better(warehouse, study))
    chart = draw.intervals(
        rows, title, dict(zip(kinds.values(), (BLUE, ORANGE, MUTED), strict=True))
    )
    return finish(chart, benchmark, [key, source_text(warehouse, study)])


def predictions(
    warehouse: Warehouse,
    study: str,
    benchmark: str | None = None,
    model: str | None = None,
    top: int = 150,
) -> alt.TopLevelMixin:
    """Measured and estimated scores of one benchmark, or of one model."""
    if (benchmark is None) == (model is None):
        raise UsageError("Give either --benchmark or --model.")
    fixed, varied = ("benchmark", "model") if benchmark else ("model", "benchmark")
    name = warehouse.name(fixed, benchmark or model or "", study)
    estimated = prediction_rows(warehouse, study, benchmark and name, model and name).frame()
    if not estimated["predicted"].count():
        raise BenchlensError(f"No score of {name} is predicted.")
    kinds = {"measured": MUTED, "estimated": BLUE, "estimated, beyond the known models": ORANGE}
    measured = warehouse.frame(
        f"select {varied} as name, score as value, 'measured' as kind "
        f"from fct_scores where study = ? and {fixed} = ?",
        study,
        name,
    )
    estimated = estimated.drop_nulls("predicted").select(
        "low",
        "high",
        name=varied,
        value="predicted",
        kind=pl.col("beyond_known").replace_strict([False, True], list(kinds)[1:]),
    )
    is_flipped = benchmark is not None and name in lower_is_better(warehouse, study)
    rows = pl.concat([measured, estimated], how="diagonal")
    rows = rows.sort("value", "name", descending=[not is_flipped, False])
    # An Elo rating would squeeze a model's percentages into a corner.
    if model and (rows["value"] <= 100).sum() > len(rows) / 2:
        rows = rows.filter(pl.col("value") <= 100)
    total = len(measured) + len(estimated)
    key = f"{part_of(min(top, len(rows)), total, varied)}. Bars: 90% intervals of the estimates."
    chart = draw.intervals(rows.head(top), _score_title(is_flipped), kinds)
    return finish(
        chart, f"{name}: measured and estimated scores", [key, source_text(warehouse, study)]
    )


def suspects(warehouse: Warehouse, study: str, benchmark: str | None = None) -> alt.TopLevelMixin:
    """Every suspect question among a sample of the others."""
    benchmark = benchmark and benchmark_with_questions(warehouse, study, benchmark)
    rows = warehouse.frame(
        "select item_id, q.suspect_score, q.irt_discrimination, s.reason, s.likely_key, "
        "left(s.question, 200) as question "
        "from fct_questions as q left join fct_suspects as s using (study, benchmark, item_id) "
        "where study = ? and benchmark = coalesce(?, benchmark) "
        "and q.irt_discrimination is not null "
        "order by s.reason is null, md5(item_id), benchmark",
        study,
        benchmark,
    )
    if rows.is_empty():
        raise BenchlensError(f"Too few models answered the questions of {benchmark or study}.")
    key = (
        f"{counted(rows['reason'].count(), 'suspect')}; "
        f"{part_of(MOST_POINTS, len(rows), 'question')} drawn. "
        "Below the line, weaker models do better."
    )
    chart = draw.suspect_map(rows.head(MOST_POINTS))
    return finish(
        chart, f"Suspect questions of {benchmark or study}", [key, source_text(warehouse, study)]
    )


def comparison(warehouse: Warehouse, study: str, rows: pl.DataFrame) -> alt.TopLevelMixin:
    """The rows of `decision_queries.compare`."""
    a, b = rows["model_a"][0], rows["model_b"][0]
    data = rows.select("low", "high", name="benchmark", value="difference", kind="verdict")
    colours = {"A ahead": BLUE, "B ahead": RED, "unresolved": ORANGE, "untested": MUTED}
    chart = draw.intervals(data.sort(-pl.col("value"), "name"), "A minus B", colours, zero=True)
    key = ["Bars: each benchmark's own interval. Colours are corrected for the number of tests."]
    if not rows["low"].count():
        key = ["No error bars: there are no results for single questions."]
    if lower := rows.filter(~pl.col("higher_is_better"))["benchmark"].to_list():
        key.append(f"Lower is better on {listed(lower)}.")
    return finish(chart, f"{a} (A) against {b} (B)", [*key, source_text(warehouse, study)])


def benchmark_pick(
    warehouse: Warehouse, study: str, pick: "BenchmarkPick", top: int = 30
) -> alt.TopLevelMixin:
    """The back-test of `decision_queries.pick_benchmarks`."""
    if pick.backtest.is_empty():
        raise BenchlensError("There is no back-test to draw.")
    dropped = pick.dropped.drop_nulls("error")
    key = (
        "Tested on model families that the pick did not see. "
        f"{part_of(top, len(dropped), 'dropped benchmark')}, hardest to predict first."
    )
    title = f"Running only {listed(pick.picked['benchmark'].to_list(), 7)}"
    chart = draw.benchmark_pick(pick.backtest, dropped.head(top))
    return finish(chart, title, [key, source_text(warehouse, study)])


def _score_title(is_flipped: bool) -> str:
    return "Score (lower is better)" if is_flipped else "Score"
