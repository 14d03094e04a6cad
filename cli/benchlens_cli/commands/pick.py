"""Run less: pick benchmarks or questions, and estimate a full score from the picked questions."""

import json
import math
import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from benchlens.errors import BenchlensError, UsageError, choose
from benchlens.phrases import listed
from benchlens.workspace.layout import replacing
from benchlens.workspace.warehouse import Rows
from benchlens_cli.app import Group, command, parent_command, subcommand
from benchlens_cli.building import progress_bar
from benchlens_cli.options import (
    BenchmarkOption,
    ChartOption,
    CohortOption,
    FormatOption,
    OutputOption,
    StudyOption,
    WorkspaceOption,
    open_study,
)
from benchlens_cli.output import Format, note, print_rows, write_chart
from benchlens_cli.table import table_lines

pick_app = parent_command(
    "pick",
    "Choose the benchmarks, or the questions, that are worth running.",
    Group.DECISIONS,
    "pick benchmarks --count 5",
)


class Show(StrEnum):
    PICKED = "picked"
    DROPPED = "dropped"
    BACKTEST = "backtest"


@subcommand(pick_app, "pick benchmarks --count 5 --keep MMLU")
def benchmarks(
    count: Annotated[int | None, typer.Option(min=1, help="How many to keep.")] = None,
    budget: Annotated[float | None, typer.Option(help="The most that they may cost.")] = None,
    keep: Annotated[
        list[str] | None, typer.Option(help="A benchmark that must stay; repeat for more.")
    ] = None,
    cost: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=COST", help="A cost, in place of the stored one; repeatable."),
    ] = None,
    show: Annotated[Show, typer.Option(help="Which rows to print.")] = Show.PICKED,
    chart: ChartOption = None,
    study: StudyOption = None,
    cohort: CohortOption = "all",
    format: FormatOption = Format.TABLE,
    workspace: WorkspaceOption = None,
) -> None:
    """The benchmarks that best predict the others, tested on models that the pick did not see."""
    from benchlens.views import decision_queries

    if budget is not None and not 0 < budget < math.inf:
        raise UsageError("--budget must be a number above 0.")
    costs = dict(map(_cost, cost or []))
    warehouse, study = open_study(workspace, study)
    with progress_bar("Picking and back-testing"):
        pick = decision_queries.pick_benchmarks(
            warehouse, study, cohort, count=count, budget=budget, keep=keep or [], costs=costs
        )
    rows = getattr(pick, show)
    print_rows(Rows.of(rows), format, [name for name in rows.columns if rows[name].count()])

    if len(tested := pick.backtest) and show is not Show.BACKTEST:
        note("\nOn model families that the pick did not see:")
        names = ["rule", "size", "error", "order_changes", "overall_order_changes"]
        note("\n".join(table_lines(names, [tested[n].to_list() for n in names])), wrap=False)
    if len(tested):
        note(
            "Error is the median on dropped benchmarks, in points. Order changes are the percent "
            "of pairs of models that swap, on one dropped benchmark or overall."
        )
    if worst := pick.dropped.drop_nulls("error").head(3).select("benchmark", "error").rows():
        note(f"Hardest to predict: {listed([f'{name} ({error:.1f})' for name, error in worst])}.")
    for level, label in (("ability", "Abilities"), ("sub_ability", "Sub-abilities")):
        if missing := pick.unmeasured_text(level):
            note(f"{label} that go unmeasured: {missing}.")
    for line in pick.notes:
        note(line)
    if chart:
        from benchlens.views import decision_charts

        write_chart(decision_charts.benchmark_pick(warehouse, study, pick), chart)


def _cost(text: str) -> tuple[str, float]:
    name, _, number = text.rpartition("=")
    try:
        if name and 0 <= float(number) < math.inf:
            return name, float(number)
    except ValueError:
        pass
    raise UsageError(f"--cost takes a benchmark and a cost of 0 or more, as in MMLU=12.5: {text}")


@subcommand(pick_app, "pick questions -s simulated -b simulated-exam --count 50 -o plan.json")
def questions(
    count: Annotated[int, typer.Option(min=2, help="How many questions to keep.")],
    output: OutputOption,
    benchmark: BenchmarkOption = None,
    study: StudyOption = None,
    format: FormatOption = Format.TABLE,
    workspace: WorkspaceOption = None,
) -> None:
    """Write a plan of questions from which `estimate` gives a new model's full score.

    Beside it goes NAME.samples.json, for the --samples option of lm-evaluation-harness.
    """
    from benchlens.views import decision_queries

    warehouse, study = open_study(workspace, study, "fct_answer_sheets")
    with progress_bar("Picking and back-testing"):
        plan, samples = decision_queries.pick_questions(warehouse, study, benchmark, count)
    plan.write(output)
    if format is not Format.TABLE:
        print_rows(
            Rows(["benchmark", "item_id"], [(plan.benchmark, i) for i in plan.item_ids]), format
        )
    for line in decision_queries.plan_text(plan):
        note(line)
    note(f"Wrote {output}.")
    path = output.with_suffix(".samples.json")
    if samples is None:
        note("No file for lm-evaluation-harness: these ids are not positions in a task, from 0.")
        if path.exists():
            note(f"{path} is from an earlier plan.")
        return
    with replacing(path) as draft:
        draft.write_text(json.dumps(samples) + "\n", encoding="utf-8")
    note(f"Wrote {path}. Name only these tasks, as the harness runs any other one in full:")
    arguments = ["--tasks", ",".join(samples), "--samples", str(path), "--log_samples"]
    note(f"  lm-eval run {shlex.join(arguments)} ...", wrap=False)


@command(Group.DECISIONS, "estimate plan.json new-model/")
def estimate(
    plan: Annotated[Path, typer.Argument(help="A file that `pick questions` wrote.")],
    responses: Annotated[Path, typer.Argument(help="A file or folder that `import` can read.")],
    benchmark: Annotated[
        str | None,
        typer.Option("--benchmark", "-b", help="The benchmark's name in the responses."),
    ] = None,
    format: FormatOption = Format.TABLE,
    workspace: Annotated[Path | None, typer.Option("--workspace", "-w", hidden=True)] = None,
) -> None:
    """Estimate full scores, with 90% intervals, from the answers to a plan's questions."""
    import polars as pl

    from benchlens.analysis.decisions.plan_file import read_plan
    from benchlens.analysis.decisions.question_pick import estimate_models
    from benchlens.workspace.importing import read_responses

    stored, answers = read_plan(plan), read_responses(responses)
    if benchmark is not None:
        benchmark = choose("benchmark in the responses", benchmark, answers["benchmark"].unique())
        answers = answers.filter(benchmark=benchmark).with_columns(
            benchmark=pl.lit(stored.benchmark)
        )
    rows = estimate_models(stored, answers)
    unestimated = [
        f"No estimate for {m}: {r}." for m, r in rows.select("model", "reason").drop_nulls().rows()
    ]
    if not rows["estimate"].count():
        raise BenchlensError("\n".join(unestimated))
    print_rows(Rows.of(rows), format, ["model", "estimate", "low", "high", "beyond_known"])
    note(
        f"Estimates of the score on all {stored.n_questions:,} questions of {stored.benchmark} "
        f"(study {stored.study}), with 90% intervals."
    )
    if rows["beyond_known"].any():
        note(
            "beyond_known: outside the {:.1f} to {:.1f} of the plan's models.".format(
                *stored.known_range
            )
        )
    for line in unestimated:
        note(line)
