"""A table as cells under a header, whatever it was stored in."""

import itertools
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from benchlens.readers.files import BrokenFileError, UnrecognisedError
from benchlens.readers.tables import cells
from benchlens.readers.tables.columns import role_of

HEADER_WITHIN = 50

Row = tuple[int, list[str]]


@dataclass
class Table:
    """Cells under a header. The frame's columns are "0", "1" and so on, and "row" for messages."""

    path: Path
    header: list[str]
    frame: pl.LazyFrame
    title: str | None = None  # of its sheet or section, where the file has several tables
    decimal: str | None = "."  # the mark to assume when the cells do not show one
    notes: list[str] = field(default_factory=list)

    def texts(self, limit: int | None = None) -> dict[str, list[Any]]:
        """Each column's cells as text, and the rows' numbers."""
        frame = (self.frame if limit is None else self.frame.head(limit)).collect()
        return {c.name: c.to_list() if c.name == "row" else _texts(c) for c in frame}

    def broken(self, cause: str, row: int | None = None, column: str | None = None) -> Exception:
        place = [repr(self.title)] if self.title else []
        place += [f"row {row}"] if row else []
        place += [f"column {self.header[int(column)]!r}"] if column else []
        return BrokenFileError(self.path, cause, ", ".join(place))


def text_of(value: Any) -> str | None:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return None if value is None else str(value).strip() or None


def _texts(column: pl.Series) -> list[str | None]:
    is_single = column.dtype == pl.Float32  # as a double, 0.1 would gain digits that it never had
    return [text_of(value) for value in (column.cast(pl.String) if is_single else column).to_list()]


def from_rows(path: Path, rows: Sequence[Row], title: str | None = None) -> Table:
    """The table in rows of text, below any titles and without empty rows."""
    filled = [(n, [cell.strip() for cell in row]) for n, row in rows if "".join(row).strip()]
    counts = [sum(map(bool, row)) for _, row in filled[:HEADER_WITHIN]]
    if len(filled) < 2 or max(counts) < 2:
        raise UnrecognisedError("it is not a table with a header and rows, or a known log")
    usual = sorted(counts)[len(counts) * 3 // 4]
    keys = {"model", "benchmark", "item_id", "question"}
    named = [
        place
        for place, (_, row) in enumerate(filled[: min(HEADER_WITHIN, len(filled) - 1)])
        if counts[place] > max(1, usual / 2)
        and any(role_of(c) in keys and ":" not in c for c in row)
    ]
    wide = next(
        (p for p, n in enumerate(counts) if n >= usual or (n == usual - 1 and not filled[p][1][0])),
        0,
    )
    # A header with known names holds, unless rows of numbers come before it.
    has_data = named and any(
        sum(map(cells.is_number, row)) > 1 for _, row in filled[wide + 1 : named[0]]
    )
    start = named[0] if named and not has_data else wide
    header = filled[start][1]
    if start and len(names := list(filter(None, header))) > len(set(names)):
        # Metrics repeat under the names of benchmarks, each of which spans several columns.
        spans: Iterator[str] = itertools.accumulate(filled[start - 1][1], lambda a, b: b or a)
        pairs = itertools.zip_longest(spans, header, fillvalue="")
        header = [low if role_of(low) in keys else f"{up} {low}".strip() for up, low in pairs]
    body = [(n, row) for n, row in filled[start + 1 :] if row != filled[start][1]]
    width = len(header)
    for n, row in body:
        if any(row[width:]):
            cause = f"has {len(row)} cells under {width} headers; quote cells that hold a separator"
            raise BrokenFileError(path, cause, f"row {n}")
    short = [n for n, row in body if 1 < len(row) < width and any(map(cells.is_number, row[1:]))]
    columns = {
        str(c): [(row[c] or None) if c < len(row) else None for _, row in body]
        for c in range(width)
    }
    frame = pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
    table = Table(
        path, header, frame.with_columns(row=pl.Series([n for n, _ in body])).lazy(), title
    )
    if short:
        table.notes.append(f"row {short[0]} ends early; its last cells are taken as missing")
    return table
