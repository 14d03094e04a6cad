"""Predictions, suspects and benchmark health, as rows and in words. All is read from marts."""

from benchlens.errors import choose
from benchlens.phrases import listed
from benchlens.workspace.warehouse import Rows, Warehouse

SIGNS = {
    "is_saturated": "saturated",
    "is_near_chance": "near chance",
    "is_top_tied": "unable to separate the top models",
}
_OF_BENCHMARK = "study = ? and benchmark = coalesce(?, benchmark)"


def benchmark_with_questions(warehouse: Warehouse, study: str, name: str) -> str:
    query = "select distinct benchmark from fct_questions where study = ? order by 1"
    return choose(f"benchmark with questions in {study}", name, warehouse.column(query, study))


def prediction_rows(
    warehouse: Warehouse,
    study: str,
    benchmark: str | None = None,
    model: str | None = None,
    top: int | None = None,
) -> Rows:
    query = f"from fct_predictions where {_OF_BENCHMARK} and model = coalesce(?, model)"
    return warehouse.rows(
        f"{query} order by model, benchmark limit ?", study, benchmark, model, top
    )


def suspect_rows(
    warehouse: Warehouse, study: str, benchmark: str | None = None, top: int | None = None
) -> Rows:
    order = "order by suspect_score desc, benchmark, item_id limit ?"
    return warehouse.rows(f"from fct_suspects where {_OF_BENCHMARK} {order}", study, benchmark, top)


def health_rows(warehouse: Warehouse, study: str, benchmark: str | None = None) -> Rows:
    query = f"from fct_benchmark_health where {_OF_BENCHMARK} order by benchmark"
    return warehouse.rows(query, study, benchmark)


def standing_rows(warehouse: Warehouse, study: str, benchmark: str) -> Rows:
    query = f"from fct_benchmark_leaderboard where {_OF_BENCHMARK} order by rank, model"
    return warehouse.rows(query, study, benchmark)


def prediction_text(warehouse: Warehouse, study: str, benchmark: str | None = None) -> str:
    """What the predictions are, and how they fared on scores that were hidden."""
    (tested,) = warehouse.rows(
        "select sum(n_hidden) as n, median(error) as error, median(baseline_error) as baseline "
        f"from fct_prediction_backtests where {_OF_BENCHMARK}",
        study,
        benchmark,
    )
    text = "These are estimates with 90% intervals, not measurements; no statistic uses them."
    if tested["n"]:
        text += (
            f" With {tested['n']:,} measured scores hidden in turn, the median error on "
            f"{benchmark or 'a typical benchmark'} was {tested['error']:.3g}, against "
            f"{tested['baseline']:.3g} for guessing the benchmark's median."
        )
    return text


def suspect_text(warehouse: Warehouse, study: str, benchmark: str | None = None) -> str:
    (queue,) = warehouse.rows(
        f"select count(*) as n, count(likely_key) as keys from fct_suspects where {_OF_BENCHMARK}",
        study,
        benchmark,
    )
    (asked,) = warehouse.rows(
        "select count(*) as n, count(*) - count(suspect_score) as unscored "
        f"from fct_questions where {_OF_BENCHMARK}",
        study,
        benchmark,
    )
    if not asked["n"]:
        return "There are no questions to review. Import questions, or responses to them."
    text = f"{queue['n']:,} of {asked['n']:,} questions are suspect"
    text += f"; on {queue['keys']:,}, strong models agree on another key." if queue["keys"] else "."
    if queue["n"]:
        text += " Read them before you change anything: a hard question can look flawed."
    if queue["keys"]:
        text += " Models share mistakes: on MMLU-Redux, the key was wrong in one such case in four."
    if asked["unscored"]:
        text += f" Too few models answered {asked['unscored']:,}, so only their keys were checked."
    return text


def health_text(rows: Rows) -> list[str]:
    """A sentence for each sign of trouble that some benchmark in `rows` shows."""
    found = {sign: [row["benchmark"] for row in rows if row[flag]] for flag, sign in SIGNS.items()}
    return [f"{sign.capitalize()}: {listed(names)}." for sign, names in found.items() if names]


def reason_text(rows: Rows, key: str) -> list[str]:
    """A sentence for each reason in `rows`, with the values of `key` that it applies to."""
    names: dict[str, dict[str, None]] = {}
    for row in rows:
        for reason in row["reason"].split("; ") if row["reason"] else ():
            names.setdefault(reason, {})[row[key]] = None
    lines = [f"{listed(list(found), 4)}: {reason}." for reason, found in names.items()]
    if any("error bars" in reason or "number of questions" in reason for reason in names):
        lines.append(
            "For error bars, import the responses, or give each benchmark's number of questions "
            "under [decisions.questions] in settings.toml."
        )
    return lines
