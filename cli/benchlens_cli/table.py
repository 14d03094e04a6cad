"""Plain tables that fit the terminal. Rich's take longer to draw than the query takes to run."""

import re
import shutil
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from rich.cells import cell_len, chop_cells

from benchlens.plaintext import cell_texts, is_numeric

GAP = "  "
NARROWEST = 8


def terminal_width() -> int:
    return shutil.get_terminal_size().columns


def table_lines(names: Sequence[str], columns: Sequence[Sequence[Any]]) -> list[str]:
    """The lines of a table. Headers, then text, wrap to fit; numbers are never broken."""
    headers, texts = cell_texts(names), [cell_texts(column) for column in columns]
    numeric = list(map(is_numeric, columns))
    content = [max(map(cell_len, column), default=1) for column in texts]
    widths = [max(width, cell_len(header)) for width, header in zip(content, headers, strict=True)]
    words = [max(map(cell_len, _words(header)), default=1) for header in headers]
    whole_cells = list(map(max, content, words))
    wrapped_cells = [
        whole if is_number else min(whole, max(word, NARROWEST))
        for whole, word, is_number in zip(whole_cells, words, numeric, strict=True)
    ]
    room = terminal_width() - len(GAP) * (len(names) - 1)
    for floors in (whole_cells, wrapped_cells):
        while sum(widths) > room and widths != floors:
            slack = [i for i, floor in enumerate(floors) if widths[i] > floor]
            widths[max(slack, key=widths.__getitem__)] -= 1

    def lines(cells: Sequence[str]) -> Iterator[str]:
        for pieces in zip_longest(*map(_wrap, cells, widths), fillvalue=""):
            yield GAP.join(map(_pad, pieces, widths, numeric)).rstrip()

    body = (line for row in zip(*texts, strict=True) for line in lines(row))
    return [*lines(headers), GAP.join("-" * width for width in widths), *body]


def _words(text: str) -> list[str]:
    return re.findall(r"[^ _/]+[ _/]*|[ _/]+", text)


def _wrap(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    lines = [""]
    for word in _words(text):
        if lines[-1] and cell_len(lines[-1] + word.rstrip()) > width:
            lines.append("")
        joined = lines.pop() + word
        lines += chop_cells(joined, width) if cell_len(joined.rstrip()) > width else [joined]
    return [line.rstrip() for line in lines if line.strip()]


def _pad(text: str, width: int, right: bool) -> str:
    padding = " " * (width - cell_len(text))
    return padding + text if right else text + padding
