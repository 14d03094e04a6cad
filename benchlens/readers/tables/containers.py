"""Get rows and columns out of CSV, Markdown, Excel, JSON and Parquet."""

import csv
import glob
import io
import itertools
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from benchlens.readers.files import BrokenFileError, File, UnrecognisedError, read_whole
from benchlens.readers.tables.columns import role_of
from benchlens.readers.tables.grids import Row, Table, from_rows, text_of

SEPARATORS = ("\t", ";", "|", ",")
STREAM_ABOVE = 32 * 2**20  # Larger CSV files are not held in memory.
MAX_EMPTY_CELLS = 20_000_000
FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')
RULE = re.compile(r"^[ \t]*\|?[ \t]*:?-+:?[ \t]*(\|[ \t]*:?-+:?[ \t]*)+\|?[ \t]*$", re.MULTILINE)


def tables_in(file: File) -> Iterator[Table]:
    if file.head.startswith(b"PAR1"):
        frame = pl.scan_parquet(file.path, glob=False, hive_partitioning=False)
        names = frame.collect_schema().names()
        numbered = frame.rename({name: str(place) for place, name in enumerate(names)})
        header = ["" if name.startswith("__index_level") else name for name in names]
        yield Table(file.path, header, numbered.with_row_index("row", 1))
    elif file.head.startswith(b"\xd0\xcf\x11\xe0") or (
        file.members.keys() & {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
    ):
        yield from _sheets(file)
    elif file.members or file.head.startswith(b"\x1f\x8b"):
        raise UnrecognisedError("it is an archive; unpack it first")
    elif file.is_json:
        yield _json(file)
    else:
        yield from _text(file)


def _text(file: File) -> Iterator[Table]:
    is_table = file.path.suffix.lower() in (".csv", ".tsv", ".tab", ".psv")
    is_large = file.size > STREAM_ABOVE and file.batch.options.encoding == "utf-8-sig"
    try:
        with file.path.open(encoding=file.batch.options.encoding) as opened:
            text = opened.read(2**23).rpartition("\n")[0] if is_large else opened.read()
        if "\0" in text:
            raise UnicodeError
    except UnicodeError:
        cause = "it is not UTF-8 text, or has NUL bytes; save it as UTF-8, or give --encoding"
        raise BrokenFileError(file.path, cause) if is_table else UnrecognisedError(cause) from None
    if RULE.search(text):
        yield from _markdown(file.path, text)
        return
    separator = max(SEPARATORS, key=lambda mark: _regularity(text, mark))
    try:
        rows = list(itertools.islice(_rows(file.path, text, separator), 200 if is_large else None))
        table = from_rows(file.path, rows)
    except BrokenFileError:
        if is_table:
            raise
        raise UnrecognisedError("it is not a table or a known log") from None
    if is_large:
        first = table.frame.select(pl.col("row").first()).collect().item()
        width = len(table.header)
        table.frame = pl.scan_csv(
            file.path,
            has_header=False,
            skip_lines=first - 1,
            separator=separator,
            schema={str(place): pl.String for place in range(width)},
            glob=False,
        ).with_row_index("row", first)
    # Semicolons are what a spreadsheet writes where the comma is the decimal mark.
    table.decimal = None if separator == ";" else "."
    yield table


def _rows(path: Path, text: str, separator: str) -> Iterator[Row]:
    csv.field_size_limit(2**28)
    # Strict parsing finds a quote that is never closed, but would refuse a space after one.
    text = re.sub(rf'(?<!")" +(?=[{separator}\n]|$)', '"', text) if '" ' in text else text
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        raise BrokenFileError(path, f"a quote is out of place ({error})", f"row {start}") from None


def _regularity(text: str, separator: str) -> tuple[int, int]:
    """How many of the first rows have the same number of cells, and how many headers it finds."""
    reader = csv.reader(io.StringIO(text[: 2**17 - 1]), delimiter=separator, skipinitialspace=True)
    rows = [row for row in itertools.islice(reader, 200) if len(row) > 1]
    alike = max(Counter(map(len, rows)).values(), default=0)
    return max((len(set(map(role_of, row)) - {None}) for row in rows[:20]), default=0), alike


def _markdown(path: Path, text: str) -> Iterator[Table]:
    def split(line: str) -> list[str]:
        inner = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
        plain = (re.sub(r"!?\[([^\]]*)\]\([^)]*\)|</?\w+[^>]*>|\*\*|`", r"\1", c) for c in inner)
        return [re.sub(r"\\(\W|_)", r"\1", cell) for cell in plain]

    lines, title = text.split("\n"), None
    for place, line in enumerate(lines):
        if line.startswith("#") and "|" not in line:
            title = line.strip("# ")
        elif place and RULE.match(line):
            body = itertools.takewhile(lambda row: "|" in row, lines[place + 1 :])
            rows = [(place, split(lines[place - 1]))]
            rows += enumerate(map(split, body), place + 2)
            with suppress(UnrecognisedError):
                yield from_rows(path, rows, title)


def _sheets(file: File) -> Iterator[Table]:
    import fastexcel

    file.check_unpacked_size()
    try:
        _check_extent(file)
        book = fastexcel.read_excel(read_whole(file.path))
        for name in book.sheet_names:
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.height > 1 and sheet.width > 1 and sheet.visible == "visible":
                rows = [[cell or "" for cell in row] for row in sheet.to_polars().iter_rows()]
                title = name if len(book.sheet_names) > 1 else None
                with suppress(UnrecognisedError):  # a sheet of remarks
                    yield from_rows(file.path, list(enumerate(rows, 1)), title)
    except (fastexcel.FastExcelError, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise BrokenFileError(file.path, f"cannot be read as a workbook ({cause})") from None


def _check_extent(file: File) -> None:
    """A sheet is loaded as one rectangle, which a single far cell can stretch to 500 GB."""
    for name in file.members:
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            with zipfile.ZipFile(file.path) as archive:
                found = FILLED_CELL.findall(archive.read(name))
            column = max((c.decode() for c, _ in found), key=lambda c: (len(c), c), default="")
            width = sum((ord(c) - 64) * 26**n for n, c in enumerate(reversed(column)))
            height = max((int(row) for _, row in found), default=0)
            if width * height - len(found) > MAX_EMPTY_CELLS:
                raise BrokenFileError(
                    file.path,
                    f"a sheet reaches to column {column} and row {height}, with over "
                    f"{MAX_EMPTY_CELLS:,} empty cells between; delete the stray cells",
                )


def _json(file: File) -> Table:
    if file.first_line and file.size > STREAM_ABOVE:
        header = list({key: 0 for row in itertools.islice(file.records(), 1000) for key in row})
        lines = pl.scan_ndjson(glob.escape(str(file.path)), schema=dict.fromkeys(header, pl.String))
        numbered = lines.rename({name: str(place) for place, name in enumerate(header)})
        return Table(file.path, header, numbered.with_row_index("row", 1))
    content = list(file.records()) if file.document is None else file.document
    while isinstance(content, dict):
        nested = [value for value in content.values() if isinstance(value, list | dict)]
        if {"columns", "data"} <= content.keys():
            index = content.get("index") or itertools.repeat("")
            labelled = zip(index, content["data"], strict=False)
            content = [["", *content["columns"]], *([label, *row] for label, row in labelled)]
        elif len(nested) == 1 and (isinstance(nested[0], list) or _holds_objects(nested[0])):
            content = nested[0]
        elif not nested or len(nested) < len(content):
            raise UnrecognisedError("it is JSON, but not a table or a known log")
        elif all(isinstance(value, list) for value in nested) and not _holds_objects(nested[0]):
            content = [list(content), *map(list, itertools.zip_longest(*nested))]
        elif not all(isinstance(value, dict) for value in nested):
            raise UnrecognisedError("it is JSON, but not a table or a known log")
        elif any(role_of(key) in ("model", "benchmark", "item_id") for key in content):
            labels = dict.fromkeys(label for column in nested for label in column)
            content = [{key: column.get(n) for key, column in content.items()} for n in labels]
        else:
            content = [{"": key} | value for key, value in content.items()]
    if isinstance(content, list) and content and all(isinstance(row, list) for row in content):
        rows = [[text_of(cell) or "" for cell in row] for row in content]
        return from_rows(file.path, list(enumerate(rows, 1)))
    if not isinstance(content, list) or not _holds_objects(content):
        raise UnrecognisedError("it is JSON, but not a table or a known log")
    records = [_flat(record) for record in content]
    header = list(dict.fromkeys(key for record in records for key in record))
    columns = {str(n): [text_of(r.get(key)) for r in records] for n, key in enumerate(header)}
    frame = pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
    return Table(file.path, header, frame.with_row_index("row", 1).lazy())


def _holds_objects(content: list[Any] | dict[str, Any]) -> bool:
    values = content.values() if isinstance(content, dict) else content
    return bool(content) and all(isinstance(value, dict) for value in values)


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """A record with the entries of an inner object, such as "scores", as columns of its own."""
    flat = {}
    for key, value in record.items():
        if not isinstance(value, dict) or role_of(key) == "choices":
            flat[key] = value
        else:
            is_group = key.lower() in ("scores", "results", "benchmarks", "metrics", "metadata")
            inner = _flat(value).items()
            flat |= {
                k if is_group else key if len(inner) == 1 else f"{key} {k}": v for k, v in inner
            }
    return flat
