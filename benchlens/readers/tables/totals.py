"""Find the columns of a wide table that only restate other columns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchlens.readers.tables import columns
from benchlens.readers.vocabulary import words

Numbers = NDArray[np.float64]
MIN_ROWS = 5  # With fewer, a column can equal a mean of others by chance.
LONGEST_RUN = 60


def derived_columns(
    names: dict[str, str], numbers: dict[str, Numbers]
) -> dict[str, tuple[dict[str, Any], str]]:
    """For each such column, the fields that keep it from counting, and the reason."""
    rollup = {"is_rollup": True}
    averages = columns.averages([names[column] for column in numbers])
    found: dict[str, tuple[dict[str, Any], str]] = {
        column: (rollup, "it is an average")
        for column in numbers
        if names[column] in averages or words(names[column]) == "score"
    }
    if len(found) == len(numbers):
        return {}
    order = [column for column in numbers if column not in found]
    grid = np.column_stack([numbers[column] for column in order])[:200]
    grid[np.abs(grid) > 1e100] = np.nan  # Their squares would overflow.
    for place, column in enumerate(order):
        name = names[column]
        run = _averaged(grid, place, 2 if columns.mentions_average(name) else MIN_ROWS)
        parts = [order[other] for other in run]
        if parts and all(words(names[part]).startswith(f"{words(name)} ") for part in parts):
            total = columns.describe(name)["benchmark"]
            for part in parts:
                fields = {"benchmark": total, "part": names[part][len(name) :].strip(" -_:/()")}
                found[part] = (fields, f"it is a part of {name}")
        elif parts:
            found[column] = (rollup, f"it is the mean of {names[parts[0]]} to {names[parts[-1]]}")
        elif (
            place
            and all("rate" in words(names[own]).split() for own in (column, order[place - 1]))
            and any(_same(grid[:, place], w - grid[:, place - 1], MIN_ROWS) for w in (1, 100))
        ):
            found[column] = (rollup, f"it is the complement of {names[order[place - 1]]}")
    return found


def _averaged(grid: Numbers, place: int, min_rows: int) -> range:
    """The neighbouring columns, to one side, of which the column at `place` is the mean."""
    tolerance = _tolerance(grid[:, place])
    for side in (range(place + 1, grid.shape[1]), range(place - 1, -1, -1)):
        block = grid[:, side[:LONGEST_RUN]]
        means = block.cumsum(axis=1) / np.arange(1, block.shape[1] + 1)
        gaps = np.abs(means - grid[:, [place]])
        n_known, n_close = (~np.isnan(gaps)).sum(axis=0), (gaps < tolerance).sum(axis=0)
        for last in np.flatnonzero((n_close == n_known) & (n_known >= min_rows)):
            if last and not _same(block[:, 0], block[:, last], 1):
                return range(min(side[0], side[last]), max(side[0], side[last]) + 1)
    return range(0)


def _tolerance(column: Numbers) -> float:
    """What rounding can explain, but never much of the column's own spread."""
    known = column[~np.isnan(column)]
    if not len(known):
        return 0
    digits = next((d for d in range(6) if np.allclose(known, known.round(d), 0, 1e-9)), 6)
    return min(1.01 * 10.0**-digits, 0.05 * float(known.std()))


def _same(column: Numbers, other: Numbers, min_rows: int) -> bool:
    gaps = np.abs(column - other)
    gaps = gaps[~np.isnan(gaps)]
    return len(gaps) >= min_rows and bool((gaps < _tolerance(column)).all())
