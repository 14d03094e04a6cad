"""The report."""

from pathlib import Path

from benchlens.errors import UsageError
from benchlens_cli.app import Group, command
from benchlens_cli.options import OutputOption, StudyOption, WorkspaceOption, open_study
from benchlens_cli.output import note


@command(Group.OUTPUT, "report --study opencompass-2024 --output report.html")
def report(
    output: OutputOption = Path("report.html"),
    study: StudyOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Write a study's findings, charts and tables as one HTML file."""
    if output.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"A report's file name must end in .html: {output}")
    from benchlens.report.page import write_report

    write_report(*open_study(workspace, study), output)
    note(f"Wrote {output}.")
