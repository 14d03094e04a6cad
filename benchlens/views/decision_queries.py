"""The decisions that take arguments: read their inputs from the marts, and work them out."""

from collections.abc import Mapping, Sequence

import polars as pl
from threadpoolctl import threadpool_limits

from benchlens.analysis.decisions.benchmark_pick import BenchmarkPick, choose_benchmarks
from benchlens.analysis.decisions.comparison import (
    A_AHEAD,
    B_AHEAD,
    OPEN,
    compare_models,
    sign_test,
)
from benchlens.analysis.decisions.plan_file import PlanFile
from benchlens.analysis.decisions.question_pick import harness_samples, make_plan
from benchlens.analysis.decisions.score_table import ScoreTable
from benchlens.analysis.sheets import Sheets
from benchlens.errors import BenchlensError, UsageError, choose
from benchlens.phrases import listed
from benchlens.settings.abilities import AbilitySettings
from benchlens.settings.decisions import DecisionSettings
from benchlens.views.study import lower_is_better
from benchlens.workspace.settings import load_settings
from benchlens.workspace.warehouse import Warehouse

METHODS = {
    "curves": "informative questions with fitted curves",
    "stratified": "a sample stratified by difficulty",
    "random": "a random sample",
}


def pick_benchmarks(
    warehouse: Warehouse,
    study: str,
    cohort: str = "all",
    *,
    count: int | None = None,
    budget: float | None = None,
    keep: Sequence[str] = (),
    costs: Mapping[str, float] | None = None,
) -> BenchmarkPick:
    """The best `count` benchmarks, or the best within `budget`, with their back-test."""
    if (count is None) == (budget is None):
        raise UsageError("Give either --count or --budget.")
    with _one_thread():
        return choose_benchmarks(
            _score_table(warehouse, study, warehouse.name("cohort", cohort, study)),
            load_settings(warehouse.workspace, DecisionSettings),
            load_settings(warehouse.workspace, AbilitySettings),
            count=count,
            budget=budget,
            keep=[warehouse.name("benchmark", name, study) for name in keep],
            costs={
                warehouse.name("benchmark", name, study): c for name, c in (costs or {}).items()
            },
        )


def pick_questions(
    warehouse: Warehouse, study: str, benchmark: str | None, count: int
) -> tuple[PlanFile, dict[str, list[int]] | None]:
    """A plan of `count` questions and, if its ids allow, the same for lm-evaluation-harness."""
    answered = _answered(warehouse, study)
    if not answered:
        raise BenchlensError(f"Study {study} has no results for single questions to pick from.")
    if benchmark is None and len(answered) > 1:
        raise UsageError(f"Name a benchmark with --benchmark: {listed(answered)}.")
    benchmark = choose("benchmark with responses", benchmark or answered[0], answered)
    sheets = _sheets(warehouse, study, benchmark)
    families = warehouse.frame("select model, family from dim_models where study = ?", study)
    settings = load_settings(warehouse.workspace, DecisionSettings)
    with _one_thread():
        plan = make_plan(study, benchmark, sheets, families, count, settings)
    return plan, harness_samples(plan, sheets.questions["item_id"].to_list())


def compare(
    warehouse: Warehouse, study: str, a: str, b: str, benchmark: str | None = None
) -> pl.DataFrame:
    """Model `a` minus model `b`, on every benchmark that both took or on the one named."""
    known = warehouse.column(
        "select model from dim_models where study = $1 "
        "union select model from fct_answer_sheets where study = $1 order by 1",
        study,
    )
    a, b = (choose(f"model of {study}", name, known) for name in (a, b))
    if a == b:
        raise UsageError("Name two different models.")
    table, answered = _score_table(warehouse, study, "all"), _answered(warehouse, study)
    # A total and its parts are the same evidence twice.
    chosen = table.benchmarks["is_counted"].to_numpy()
    if benchmark is not None:
        benchmark = choose(f"benchmark of {study}", benchmark, {*table.cohort.names, *answered})
        chosen, answered = table.cohort.names == benchmark, [n for n in answered if n == benchmark]
    skipped = set(table.cohort.names[~chosen])
    rows = compare_models(
        a,
        b,
        table.within(table.cohort.present.sum(axis=1) > 0, chosen),
        {name: _sheets(warehouse, study, name, [a, b]) for name in answered if name not in skipped},
        lower_is_better(warehouse, study),
        load_settings(warehouse.workspace, DecisionSettings),
    )
    if rows.is_empty():
        raise BenchlensError(f"{a} and {b} did not both take {benchmark or 'any benchmark'}.")
    return rows


def comparison_text(warehouse: Warehouse, rows: pl.DataFrame) -> list[str]:
    alpha = load_settings(warehouse.workspace, DecisionSettings).alpha
    a, b = rows["model_a"][0], rows["model_b"][0]
    lines = []
    if lower := rows.filter(~pl.col("higher_is_better"))["benchmark"].to_list():
        lines.append(f"Lower is better on {listed(lower)}.")
    if n_tests := rows["p_value"].count():
        counts = {
            verdict: (rows["verdict"] == verdict).sum() for verdict in (A_AHEAD, B_AHEAD, OPEN)
        }
        lines.append(
            f"Benchmarks tested: {n_tests}. A is ahead on {counts[A_AHEAD]}, B on "
            f"{counts[B_AHEAD]}; {counts[OPEN]} unresolved. Intervals cover {1 - alpha:.0%} each, "
            "and verdicts are corrected for the number of tests."
        )
    hidden = rows.filter(pl.col("p_questions") < alpha, pl.col("p_value") >= alpha)
    for row in hidden.iter_rows(named=True):
        lines.append(
            f"{row['benchmark']}: the gap holds on these subjects (p = {row['p_questions']:.2g}), "
            "but varies too much between them to carry over to others."
        )
    if len(rows) > 1:
        wins, losses, p = sign_test(rows)
        verdict = f"{a if wins > losses else b} is ahead" if p < alpha else "unresolved"
        lines.append(
            f"Across benchmarks, A has the better score on {wins} and B on {losses}: {verdict} "
            f"(sign test, p = {p:.2g}; it takes the benchmarks as independent)."
        )
    return lines


def plan_text(plan: PlanFile) -> list[str]:
    lowest, highest = plan.known_range
    lines = [
        f"{len(plan.item_ids):,} of {plan.benchmark}'s {plan.n_questions:,} questions, from "
        f"{plan.n_models:,} models that score {lowest:.1f} to {highest:.1f}. "
        f"Method: {METHODS[plan.method]}."
    ]
    if plan.backtest_errors:
        lines.append("Mean error of the full score, in points, on model families left out:")
        lines += [f"  {error:.2f}  {METHODS[name]}" for name, error in plan.backtest_errors.items()]
    elif len(plan.item_ids) < plan.n_questions:
        lines.append("There are too few model families to back-test a fitted method.")
    return lines


def _one_thread() -> threadpool_limits:
    """Picks take many small matrix products, which more threads only slow down."""
    return threadpool_limits(1, "blas")


def _score_table(warehouse: Warehouse, study: str, cohort: str) -> ScoreTable:
    scores = warehouse.frame(
        "select *, if(higher_is_better, score, -score) as oriented_score "
        "from (select study, model, benchmark, score from fct_scores where study = ?) "
        "join (select study, model from fct_cohort_members where cohort = ?) using (study, model) "
        "join (select study, model, family, params_b, model_type from dim_models) "
        "using (study, model) join dim_benchmarks using (study, benchmark)",
        study,
        cohort,
    )
    return ScoreTable.of(scores, warehouse.frame("from dim_benchmarks where study = ?", study))


def _answered(warehouse: Warehouse, study: str) -> list[str]:
    query = "select distinct benchmark from fct_answer_sheets where study = ? order by 1"
    return warehouse.column(query, study)


def _sheets(
    warehouse: Warehouse, study: str, benchmark: str, models: list[str] | None = None
) -> Sheets:
    where, key = "where study = ? and benchmark = ?", (study, benchmark)
    only = " and model in (?, ?)" if models else ""
    return Sheets.read(
        warehouse.frame(f"from fct_answer_sheets {where}{only}", *key, *models or []),
        warehouse.frame(f"select item_id, subject from fct_questions {where}", *key),
    )
