"""Is one model really ahead of another, and can a benchmark tell?"""

from typing import Annotated

import typer

from benchlens.views.decisions import health_rows, health_text, reason_text
from benchlens.workspace.warehouse import Rows
from benchlens_cli.app import Group, command
from benchlens_cli.options import (
    BenchmarkOption,
    ChartOption,
    FormatOption,
    StudyOption,
    WorkspaceOption,
    open_study,
)
from benchlens_cli.output import Format, note, print_rows, print_view, write_chart


@command(Group.DECISIONS, "compare simulated-36 simulated-30 --study simulated")
def compare(
    a: Annotated[str, typer.Argument(help="A model.")],
    b: Annotated[str, typer.Argument(help="Another model.")],
    benchmark: BenchmarkOption = None,
    chart: ChartOption = None,
    study: StudyOption = None,
    format: FormatOption = Format.TABLE,
    workspace: WorkspaceOption = None,
) -> None:
    """A minus B on each benchmark, with paired tests on the questions that both answered."""
    from benchlens.views import decision_queries

    warehouse, study = open_study(workspace, study)
    found = decision_queries.compare(warehouse, study, a, b, benchmark)
    rows = Rows.of(found)
    note(f"A is {found['model_a'][0]}; B is {found['model_b'][0]}.")
    view = {"benchmark": "benchmark", "A": "score_a", "B": "score_b", "A-B": "difference"}
    if found["p_value"].count():
        view |= {"low": "low", "high": "high", "p": "p_adjusted", "verdict": "verdict"}
        view |= {"n": "n_questions", "needed": "questions_needed"}
    print_view(rows, format, Rows.of(found.select(**view)))
    for line in decision_queries.comparison_text(warehouse, found) + reason_text(rows, "benchmark"):
        note(line)
    if chart:
        from benchlens.views import decision_charts

        write_chart(decision_charts.comparison(warehouse, study, found), chart)


@command(Group.DECISIONS, "health --study opencompass-2023")
def health(
    study: StudyOption = None,
    benchmark: BenchmarkOption = None,
    format: FormatOption = Format.TABLE,
    workspace: WorkspaceOption = None,
) -> None:
    """Which benchmarks are saturated, near chance, or unable to separate the top models."""
    warehouse, study = open_study(workspace, study)
    rows = health_rows(
        warehouse, study, benchmark and warehouse.name("benchmark", benchmark, study)
    )
    shown = "benchmark top_score chance is_saturated is_near_chance is_top_tied n_tied_with_best"
    print_rows(rows, format, shown.split())
    for line in health_text(rows) + reason_text(rows, "benchmark"):
        note(line)
