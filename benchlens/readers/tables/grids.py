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
from benchlens.readers.tables.columns import is_qualifier, role_of

HEADER_WITHIN = 50
KEYS = ("model", "benchmark", "item_id", "question")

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
    named = [
        place
        for place, (_, row) in enumerate(filled[: min(HEADER_WITHIN, len(filled) - 1)])
        if counts[place] > max(1, usual / 2)
        and any(role_of(c) in KEYS and ":" not in c for c in row)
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
    header, own = _header([row for _, row in filled[: start + 3]], start)
    repeated = [row for _, row in filled[own]]
    body = [(n, row) for n, row in filled[own.stop :] if row not in repeated]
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


def _header(rows: Sequence[list[str]], start: int) -> tuple[list[str], slice]:
    """The header at `start`, joined with a row above or below that belongs to it, and its rows."""
    header = rows[start]
    if len(rows) > start + 2 and _is_second_row(*rows[start : start + 3]):
        return _joined(header, rows[start + 1]), slice(start, start + 2)
    if start:
        above = rows[start - 1]
        is_title = above[0] and role_of(above[0]) not in KEYS
        if _has_twins(header) or (not is_title and all(map(is_qualifier, header[-2:]))):
            return _joined(above, header), slice(start - 1, start + 1)
    return header, slice(start, start + 1)


def _has_twins(header: list[str]) -> bool:
    return len(names := list(filter(None, header))) > len(set(names))


def _is_second_row(header: list[str], row: list[str], below: list[str]) -> bool:
    """Whether `row` names no model, and has words where the row below it has numbers."""
    label = next((place for place, name in enumerate(header) if role_of(name) in KEYS), 0)
    if label >= len(row) or (row[label] and role_of(row[label]) not in ("shots", "metric")):
        return False
    over = [own for own, cell in zip(row, below, strict=False) if cells.is_number(cell)]
    return not any(map(cells.is_number, row)) and not all(map(cells.is_missing, over))


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """One header from two rows. A cell of the upper one spans the empty ones to its right."""
    padded = upper + [""] * (len(lower) - len(upper))
    spans: Iterator[str] = itertools.accumulate(padded, lambda a, b: b or a)
    header = []
    for up, span, low in itertools.zip_longest(upper, spans, lower, fillvalue=""):
        if cells.is_missing(low) or (role_of(up) in KEYS and role_of(low) not in KEYS):
            header.append(up)
        elif role_of(low) in (*KEYS, "params_b") or role_of(span) in KEYS:
            header.append(low)
        else:
            header.append(
                f"{span} {low}".strip() if is_qualifier(low) or _has_twins(lower) else low
            )
    return header
