"""Tell apart the rows of a table of scores that name the same model and benchmark."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from benchlens.readers.records import Reading
from benchlens.readers.tables import cells, columns
from benchlens.readers.tables.layout import Layout
from benchlens.readers.vocabulary import words

# What a column stands for, if it is what differs between such rows.
_KINDS = {
    "part": r"(sub ?)?(category|subject|task|set|domain)|subset|part|topic|lang(uage)?|level|"
    r"difficulty",
    "test": r"settings?|prompt(ing)?( \w+)?|mode|method|protocol|version|format|cot",
    "model": r"variant|config(uration)?|temp(erature)?|(reasoning )?effort|thinking|reasoning|"
    r"agent|scaffold|epochs?|lr|learning rate|(training )?tokens( \w)?|(training )?data(set)?",
    "run": r"(seed|run|trial|repeat|rep|fold|attempt)( (id|no|number))?",
    "remark": r"(.* )?(sources?|notes?|comments?|url|link|reference|paper|by|time(stamp)?)( .*)?",
}

SECTION = "section"  # the key in a table's texts of the heading above each row


def kind_of(header: str) -> str | None:
    return next((k for k, names in _KINDS.items() if re.fullmatch(names, words(header))), None)


class Repeats:
    """What sets the rows at `places` apart, where they are alike in the `identity` columns."""

    def __init__(
        self,
        layout: Layout,
        texts: Mapping[str, list[Any]],
        places: Iterable[int],
        identity: Sequence[str],
        others: Sequence[str],
    ) -> None:
        self.layout, self.names = layout, layout.names | {SECTION: SECTION}
        alike: dict[tuple[str, ...], list[int]] = {}
        for place in places:
            alike.setdefault(tuple(texts[column][place] for column in identity), []).append(place)
        groups = [group for group in alike.values() if len(group) > 1]
        self.texts = {**texts, SECTION: _sections(layout, texts) if groups else []}
        # For each telling column: its kind, and the models or benchmarks that it divides.
        self.telling: dict[str, tuple[str, set[str | None]]] = {}
        unknown = []
        for column in (*others, SECTION) if groups else ():
            own = self.texts[column]
            divided = [g[0] for g in groups if len({own[place] for place in g}) > 1]
            # A leaderboard's few resubmissions differ in all sorts of columns.
            if 2 * len(divided) < len(groups) or (kind := self._kind(column)) == "remark":
                continue
            if column == SECTION and self.telling:
                continue
            if kind:
                self.telling[column] = kind, {self._owner(kind, place) for place in divided}
                layout.table.notes.append(
                    f"rows that differ in {self.names[column]} are "
                    + {"run": "averaged", "part": "parts of a benchmark"}.get(kind, "kept apart")
                )
            elif 2 * len(groups) > len(alike):
                unknown.append(layout.names[column])
        if unknown and not self.telling:
            raise layout.table.broken(
                f"models repeat, and column {unknown[0]!r} tells their rows apart; say what it is "
                f"with --column '{unknown[0]}=benchmark', or subject, split, revision or ignore"
            )

    def _kind(self, column: str) -> str | None:
        header, roles = self.names[column], self.layout.roles
        if column == SECTION:
            return "model" if _label(self.layout) == roles.get("model") else "test"
        if column in (roles.get("params_b"), roles.get("model_type")):
            return "name" if "model" in roles else None
        kind = kind_of(header)
        if kind == "run" and not self.layout.is_numeric(column):
            return None  # "old" and "new" are not to be averaged
        if kind == "test" and "benchmark" not in roles:
            return "model"
        is_remark = columns.is_not_a_score(header) or columns.role_of(header) in ("date", "stderr")
        return kind or ("remark" if is_remark or self.layout.is_numeric(column) else None)

    def _owner(self, kind: str, place: int) -> str | None:
        column = self.layout.roles.get("model" if kind in ("name", "model") else "benchmark")
        return self.texts[column][place] if column else None

    def mark(self, fields: dict[str, Any], place: int) -> None:
        """Add what sets a row apart to the fields of its readings."""
        for column, (kind, owners) in self.telling.items():
            cell, header = self.texts[column][place], words(self.names[column])
            if cells.is_missing(cell) or self._owner(kind, place) not in owners:
                continue
            if shots := columns.shots_in(cell):
                fields |= shots
            elif kind == "name":
                size = f"{fields.get('params_b', 0):g}B" if cells.is_number(cell) else cell
                fields["model"] += f" {size}"
            elif kind == "model":
                fields["variant"] = fields.get("variant", {}) | {header: cell}
            elif kind == "test":
                label = f"{header}={cell}"
                fields["setting"] = ", ".join(filter(None, (fields.get("setting"), label)))
            elif kind == "part" and not columns.is_average(cell):
                fields["part"] = "/".join(filter(None, (fields.get("part"), cell)))

    def averaged(self, readings: list[Reading]) -> list[Reading]:
        """With one reading for all runs of a test, if a column numbers its runs."""
        if all(kind != "run" for kind, _ in self.telling.values()):
            return readings
        runs: dict[Any, list[Reading]] = {}
        for r in readings:
            key = r.model, str(r.variant), r.benchmark, r.part, r.metric, r.shots, r.setting, r.unit
            runs.setdefault(key, []).append(r)
        return [_mean(same) for same in runs.values()]


def _label(layout: Layout) -> str:
    return min((layout.roles[r] for r in ("model", "benchmark") if r in layout.roles), key=int)


def _sections(layout: Layout, texts: Mapping[str, list[Any]]) -> list[str | None]:
    """For each row, the last name above it that has its row to itself."""
    found: list[str | None] = [None]
    rows = zip(*(texts[column] for column in layout.names), strict=True)
    for name, row in zip(texts[_label(layout)], rows, strict=True):
        found.append(name if name and row.count(None) == len(row) - 1 else found[-1])
    return found[1:]


def _mean(runs: list[Reading]) -> Reading:
    scores = [run.score for run in runs if run.score is not None and math.isfinite(run.score)]
    if len(runs) == 1 or not scores:
        return runs[0]
    if 0 < min(scores) <= 1 and max(scores) > 20:
        raise ValueError(f"the runs of {runs[0].model} on {runs[0].benchmark} mix 0-1 and 0-100")
    return replace(runs[0], score=round(math.fsum(scores) / len(scores), 12), stderr=None)
