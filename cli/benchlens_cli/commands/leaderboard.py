"""The overall ranking."""

from typing import Annotated

import typer

from benchlens.views.abilities import leaderboard_rows
from benchlens.workspace.warehouse import Rows
from benchlens_cli.app import Group, command
from benchlens_cli.options import (
    AbilityOption,
    CohortOption,
    FormatOption,
    StudyOption,
    WorkspaceOption,
    open_study,
)
from benchlens_cli.output import Format, note, print_view


@command(Group.DECISIONS, "leaderboard --cohort '<10B' --ability coding")
def leaderboard(
    study: StudyOption = None,
    cohort: CohortOption = "all",
    ability: AbilityOption = None,
    top: Annotated[int | None, typer.Option(min=1, help="Only this many models.")] = None,
    format: FormatOption = Format.TABLE,
    workspace: WorkspaceOption = None,
) -> None:
    """Rank the models, fairly even if they took different benchmarks."""
    warehouse, study = open_study(workspace, study)
    _, rows = leaderboard_rows(warehouse, study, warehouse.name("cohort", cohort, study), ability)
    rows = Rows(rows.columns, rows.values[:top])
    view = [
        (
            row["rank"],
            row["model"],
            row["rank_low"] and f"{row['rank_low']}–{row['rank_high']}",
            row["win_rate"] and round(row["win_rate"], 1),
            row["n_benchmarks"],
            f"{row['coverage']:.0%}",
        )
        for row in rows
    ]
    headers = ["rank", "model", "range", "win_rate", "benchmarks", "coverage"]
    print_view(rows, format, Rows(headers, view))
    for reason in sorted({row["reason"] for row in rows if row["reason"]}):
        note(f"Where a value is missing, {reason}.")
