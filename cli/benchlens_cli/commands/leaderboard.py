"""The overall ranking, and each benchmark's own."""

from typing import Annotated, Any

import typer

from benchlens.errors import UsageError
from benchlens.views.abilities import leaderboard_rows
from benchlens.views.decisions import health_rows, health_text, reason_text, standing_rows
from benchlens.views.study import counted_benchmarks, lower_is_better
from benchlens.workspace.warehouse import Rows, Warehouse
from benchlens_cli.app import Group, chart_app, command, subcommand
from benchlens_cli.options import (
    AbilityOption,
    BenchmarkOption,
    CohortOption,
    FormatOption,
    OutputOption,
    StudyOption,
    WorkspaceOption,
    open_study,
)
from benchlens_cli.output import Format, note, print_view, write_chart


@command(Group.DECISIONS, "leaderboard --cohort '<10B' --ability coding")
def leaderboard(
    study: StudyOption = None,
    cohort: CohortOption = "all",
    ability: AbilityOption = None,
    benchmark: BenchmarkOption = None,
    top: Annotated[int | None, typer.Option(min=1, help="Only this many models.")] = None,
    format: FormatOption = Format.TABLE,
    workspace: WorkspaceOption = None,
) -> None:
    """Rank the models, fairly even if they took different benchmarks.

    With --benchmark, that one's scores with their standard errors, and which models are tied.
    """
    warehouse, study = open_study(workspace, study)
    if benchmark is not None:
        if ability is not None or cohort != "all":
            raise UsageError("--benchmark ranks all models, and goes with no ability or cohort.")
        _standings(warehouse, study, warehouse.name("benchmark", benchmark, study), top, format)
        return
    _, rows = leaderboard_rows(warehouse, study, warehouse.name("cohort", cohort, study), ability)
    rows = Rows(rows.columns, rows.values[: top or format.limit])
    view = [
        (
            row["rank"],
            row["model"],
            _range(row),
            row["win_rate"] and round(row["win_rate"], 1),
            row["n_benchmarks"],
            f"{row['coverage']:.0%}",
        )
        for row in rows
    ]
    headers = ["rank", "model", "range", "win_rate", "benchmarks", "coverage"]
    print_view(rows, format, Rows(headers, view))
    if len(names := counted_benchmarks(warehouse, study)) == 1:
        note(f"One benchmark gives no ranges. For its scores and ties, add --benchmark {names[0]}.")
        return
    for line in reason_text(rows, "model"):
        note(line)


def _standings(
    warehouse: Warehouse, study: str, benchmark: str, top: int | None, format: Format
) -> None:
    rows = standing_rows(warehouse, study, benchmark)
    rows = Rows(rows.columns, rows.values[:top])
    view = [
        (row["rank"], row["model"], row["score"], row["se"], _range(row), row["is_tied_with_best"])
        for row in rows
    ]
    print_view(
        rows, format, Rows(["rank", "model", "score", "se", "range", "tied_with_best"], view)
    )
    if benchmark in lower_is_better(warehouse, study):
        note(f"Lower is better on {benchmark}.")
    if any(row["se"] != row["se_questions"] for row in rows):
        note(
            "Errors and paired tests are clustered by subject: two models are tied when their gap "
            "might not carry over to other subjects."
        )
    for line in health_text(health_rows(warehouse, study, benchmark)) + reason_text(rows, "model"):
        note(line)


def _range(row: dict[str, Any]) -> str | None:
    return row["rank_low"] and f"{row['rank_low']}–{row['rank_high']}"


@subcommand(chart_app, "chart standings -s simulated -b simulated-exam --output exam.png")
def standings(
    output: OutputOption,
    study: StudyOption = None,
    benchmark: BenchmarkOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """One benchmark's scores with standard errors, and the models tied with the best."""
    from benchlens.views import decision_charts

    write_chart(decision_charts.standings(*open_study(workspace, study), benchmark), output)
