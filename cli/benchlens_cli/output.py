"""Rows go to stdout in the chosen format; everything else goes to stderr."""

import csv
import json
import math
import re
import sys
import textwrap
from collections.abc import Iterable, Sequence
from decimal import Decimal
from enum import StrEnum
from typing import Any, TextIO

from benchlens.plaintext import CONTROL, printable, spreadsheet_safe
from benchlens.workspace.warehouse import Rows
from benchlens_cli.table import cell_texts, table_lines, terminal_width


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    MARKDOWN = "markdown"


def note(text: str, wrap: bool = True) -> None:
    """Tell the user something that is not a row."""
    sys.stdout.flush()
    print(paragraphs(text) if wrap else printable(text), file=sys.stderr)


def paragraphs(text: str) -> str:
    """`text` made safe and wrapped for the terminal; an indented line stays indented."""
    return "\n".join(
        textwrap.fill(
            line,
            terminal_width(),
            subsequent_indent="    " if line.startswith(" ") else "",
            break_on_hyphens=False,
            break_long_words=False,
        )
        for line in printable(text).split("\n")
    )


def print_rows(rows: Rows, format: Format, show: Sequence[str] | None = None) -> None:
    """Print rows. The formats that people read have the columns in `show`, rounded."""
    if format is Format.CSV:
        write_csv(rows.columns, rows.values, sys.stdout)
    elif format is Format.JSON:
        write_json(rows.columns, rows.values, sys.stdout)
    else:
        places = [rows.columns.index(name) for name in show] if show else range(len(rows.columns))
        names = [rows.columns[place] for place in places]
        columns = [[row[place] for row in rows.values] for place in places]
        lines = (
            _markdown(names, columns) if format is Format.MARKDOWN else table_lines(names, columns)
        )
        print("\n".join(lines))


def write_csv(names: Sequence[str], rows: Iterable[Sequence[Any]], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(spreadsheet_safe, names))
    writer.writerows([spreadsheet_safe(v) if isinstance(v, str) else v for v in r] for r in rows)


def write_json(names: Sequence[str], rows: Iterable[Sequence[Any]], file: TextIO) -> None:
    file.write("[")
    for number, row in enumerate(rows):
        text = json.dumps(dict(zip(names, map(_jsonable, row), strict=True)), ensure_ascii=False)
        file.write(",\n" if number else "")
        file.write(CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text))
    file.write("]\n")


def _jsonable(value: Any) -> Any:
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _jsonable(item) for key, item in value.items()}
    return value if value is None or isinstance(value, str | int) else str(value)


def _markdown(names: Sequence[str], columns: Sequence[Sequence[Any]]) -> list[str]:
    def line(cells: Iterable[str]) -> str:
        escaped = (re.sub(r"[\\|<>\[\]`*&~]|\b_|_\b", r"\\\g<0>", cell) for cell in cells)
        return f"| {' | '.join(escaped)} |"

    body = zip(*map(cell_texts, columns), strict=True)
    return [line(cell_texts(names)), line("---" for _ in names), *map(line, body)]
