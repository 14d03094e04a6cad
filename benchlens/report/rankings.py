"""The report's section on who leads."""

from benchlens.report.parts import Finding, Section, Text, figure, table
from benchlens.views import abilities as words
from benchlens.views import ability_charts as draw
from benchlens.views import decision_charts
from benchlens.views.decisions import standing_rows
from benchlens.workspace.warehouse import Warehouse

IN_CHART = 30


def leaderboard(warehouse: Warehouse, study: str) -> Section:
    section = Section("Who leads")
    ranked = [
        row for row in words.leaderboard_rows(warehouse, study, "all", None)[1] if row["rank"]
    ]
    if not ranked:
        return section
    benchmarks = warehouse.column(
        "select benchmark from dim_benchmarks where study = ? and is_counted", study
    )
    if len(benchmarks) == 1:
        return _on_one_benchmark(warehouse, study, benchmarks[0])
    section.findings = [_leader(ranked)]
    for cohort in words.cohort_sizes(warehouse, study):
        rows = warehouse.rows(
            """
            select rank as "Rank", model as "Model", rank_low || '–' || rank_high as "Range",
                round(win_rate, 1) as "Win rate %", n_benchmarks as "Benchmarks",
                round(100 * coverage) as "Coverage %", reason as "Note"
            from fct_leaderboard where study = ? and cohort = ? order by rank, model
            """,
            *(study, cohort),
        )
        leaders = warehouse.rows(
            """
            select ability as "Ability",
                string_agg(model, ', ' order by model) filter (rank = best) as "First",
                nullif(count(*) filter (rank_low = 1), 0) as "Models that could be first",
                max(n_benchmarks) as "Benchmarks"
            from (
                select *, min(rank) over (partition by ability) as best
                from fct_ability_leaderboard where study = ? and cohort = ? and rank is not null
            )
            group by 1 order by 1
            """,
            *(study, cohort),
        )
        section.by_cohort[cohort] = [
            Text(
                "Each benchmark is a set of contests among the models that took it, so no score is "
                "averaged with one on another scale, and skipping a hard benchmark gains nothing."
            ),
            figure(draw.leaderboard, warehouse, study, cohort, None, IN_CHART),
            table("The ranking", rows, "fct_leaderboard"),
            table("Leaders by ability", leaders, "fct_ability_leaderboard"),
        ]
    return section


def _on_one_benchmark(warehouse: Warehouse, study: str, benchmark: str) -> Section:
    """With one benchmark, what doubt there is comes from its questions."""
    rows = [row for row in standing_rows(warehouse, study, benchmark) if row["rank"]]
    first, is_tested = rows[0], rows[0]["is_tied_with_best"] is not None
    tied = [r["model"] for r in rows[1:] if r["is_tied_with_best"] or r["rank"] == first["rank"]]
    finding = Finding(
        f"{first['model']} leads on {benchmark}"
        + (f", but is tied with {words.listed(tied, 4)}." if tied else "."),
        f"It scores {first['score']:.4g}, and {rows[1]['model']} scores {rows[1]['score']:.4g}.",
        "Firm" if is_tested and not tied else "Tentative",
        "by tests of each pair of models" if is_tested else "there are no error bars",
    )
    ranking = warehouse.rows(
        "select rank, model, score, se as standard_error, rank_low || '–' || rank_high as range, "
        "is_tied_with_best as tied_with_best from fct_benchmark_leaderboard "
        "where study = ? and benchmark = ? order by rank, model",
        *(study, benchmark),
    )
    blocks = [
        figure(decision_charts.standings, warehouse, study, benchmark, IN_CHART),
        table("The ranking", ranking, "fct_benchmark_leaderboard"),
    ]
    return Section("Who leads", [finding], blocks)


def _leader(ranked: list[words.Row]) -> Finding:
    first = ranked[0]
    tied = [row["model"] for row in ranked if row["rank"] == first["rank"]]
    rivals = [row["model"] for row in ranked[len(tied) :] if row["rank_low"] == 1]
    claim = f"{words.listed(tied, 4)} {'leads' if len(tied) == 1 else 'share the lead'}"
    evidence = (
        f"{first['model']} is expected to beat {first['win_rate']:.0f}% of the other "
        f"{len(ranked) - 1:,} models on a benchmark. It took "
        f"{first['coverage']:.0%} of the benchmarks."
    )
    if first["rank_low"] is None:
        return Finding(f"{claim}.", evidence, "Tentative", "it rests on one benchmark")
    if rivals:
        claim += f", but {words.listed(rivals, 4)} could be first"
    if first["rank_high"] == 1 and not rivals:
        return Finding(f"{claim}.", evidence, "Firm", "no other model's range reaches first place")
    why = f"its rank could be from {first['rank_low']} to {first['rank_high']}"
    return Finding(f"{claim}.", evidence, "Tentative", why)
