"""Read a table of scores, long or wide and either way round."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import Any

import numpy as np

from benchlens.names import name_key, size_in, type_in
from benchlens.readers.files import UnrecognisedError
from benchlens.readers.records import Reading
from benchlens.readers.tables import cells, columns
from benchlens.readers.tables.layout import Layout
from benchlens.readers.tables.totals import derived_columns
from benchlens.readers.vocabulary import is_category, metric_name, model_name, variant_of, words

IDENTITY = (
    *("model", "benchmark", "params_b", "family", "model_type", "metric", "filter", "shots"),
    *("split", "revision", "precision", "adapter", "commit", "higher_is_better"),
)
Texts = dict[str, list[Any]]


def read_scores(layout: Layout) -> Iterator[Reading]:
    table, roles, options = layout.table, layout.roles, layout.options
    texts = table.texts()
    scored = _score_columns(layout, texts)
    if not scored or not roles.keys() & {"model", "benchmark"}:
        raise UnrecognisedError(
            "no columns of models and scores were found; name them with --column HEADER=ROLE"
        )
    mark = layout.mark(texts, scored)
    values = {column: _numbers(layout, texts, column, mark) for column in scored}
    is_transposed = "model" not in roles and not all(_is_metric(layout, c) for c in scored)
    if is_transposed:
        scored = [column for column in scored if not columns.is_average(layout.names[column])]
    is_long = "benchmark" in roles and not is_transposed
    if is_long and "model" not in roles and not options.model:
        table.notes.append(f"it names no model, so {layout.default_name!r} is used; see --model")
    if is_long and "metric" in roles:
        _fill_down(texts, roles)
    if scored == [roles.get("score")] and "benchmark" not in roles and not options.benchmark:
        models = layout.values(roles["model"])
        if len(set(models)) < 0.75 * len(models) and not roles.keys() & {
            "revision",
            "precision",
            "metric",
            "shots",
        }:
            raise table.broken("models repeat, but no column is named benchmark; see --column")
    headings = _headings(layout, values, is_transposed, is_long)

    extras = ["date", "subject"] if "benchmark" in roles else ["date"]
    extras += ("stderr", "n_questions") if len(scored) == 1 else ()
    given = {role: roles[role] for role in (*IDENTITY, *extras) if role in roles}
    if "metric" not in given:
        given.pop("filter", None)
    layout.note_unused([*given.values(), *scored], "that are not scores")

    labels = [roles[role] for role in ("model", "benchmark") if role in roles]
    blank = {"model": options.model or layout.default_name}
    blank["benchmark"] = options.benchmark or layout.default_name
    across: dict[str, dict[str, Any]] = {column: {} for column in scored}
    found = []
    skipped: dict[str, None] = {}
    for place, row in enumerate(texts["row"]):
        line = {role: texts[column][place] for role, column in given.items()}
        if all(values[column][place][0] is None for column in scored) and not is_transposed:
            continue
        if columns.is_average(line.get("model") or ""):
            skipped[line["model"]] = None
            continue
        if empty := [column for column in labels if texts[column][place] is None]:
            if is_transposed and all(values[column][place][0] is None for column in scored):
                continue
            raise table.broken("has a score but no name", row, empty[0])
        name = line.get("benchmark") or ""
        if is_transposed and _describes_models(name):
            skipped[name] = None
            role = columns.role_of(name)
            for column in scored if role in ("params_b", "family", "model_type") else ():
                across[column] |= row_fields(layout, {role: texts[column][place]}, mark)
            continue
        fields = row_fields(layout, line, mark)
        for column in scored:
            score, error = values[column][place]
            if score is not None:
                extra = {"unit": "percent"} if cells.is_percent(texts[column][place]) else {}
                extra |= {"stderr": error} if error is not None else {}
                own = (
                    {"unit": options.scale and str(options.scale)}
                    | blank
                    | fields
                    | headings[column]
                    | extra
                )
                found.append((column, own | {"score": score}))
    if skipped:
        table.notes.append(f"rows that are not scores: {', '.join(skipped)}")
    return (Reading(**fields | across[column]) for column, fields in found)


def _describes_models(name: str) -> bool:
    role = columns.role_of(name)
    return role in ("params_b", "family", "model_type", "date") or columns.is_not_a_score(name)


def _is_metric(layout: Layout, column: str) -> bool:
    return column == layout.roles.get("score") or columns.is_metric(layout.names[column])


def _score_columns(layout: Layout, texts: Texts) -> list[str]:
    roles = layout.roles
    told = [column for column, role in layout.told.items() if role == "scores"]
    if "score" in roles and ("benchmark" in roles or roles["score"] in layout.told):
        return [roles["score"], *told]
    layout.sample = texts  # a sparse column can be empty in the first rows
    found = [
        column
        for column in sorted({*layout.free, *filter(None, [roles.get("score")])}, key=int)
        if column in told
        or (
            (layout.is_numeric(column) or (_is_known(layout, column) and layout.values(column)))
            and not columns.is_not_a_score(layout.names[column])
            and columns.role_of(layout.names[column]) in (None, "score", "benchmark", "precision")
        )
    ]
    nameless = [c for c in layout.free if not layout.names[c] and layout.is_numeric(c)]
    if found and (stray := [column for column in nameless if int(column) > int(found[0])]):
        raise layout.table.broken(f"column {int(stray[0]) + 1} has numbers but no header")
    names = [layout.names[column] for column in found]
    if twice := [name for name in names if names.count(name) > 1]:
        raise layout.table.broken(f"two columns are called {twice[0]!r}; rename one")
    return found


def _is_known(layout: Layout, column: str) -> bool:
    """Whether a column must hold scores, so that text in it is an error and no reason to skip."""
    return layout.has_known_benchmark([layout.names[column]])


def _numbers(layout: Layout, texts: Texts, column: str, mark: str | None) -> list[Any]:
    if not layout.options.decimal:
        mark = cells.decimal_mark(texts[column]) or mark
    parse = cache(lambda cell: cells.parse(cell, mark))
    labels = texts[layout.roles.get("model") or layout.roles["benchmark"]]
    parsed = []
    for row, label, cell in zip(texts["row"], labels, texts[column], strict=True):
        try:
            parsed.append(parse(cell))
        except cells.CellError as error:
            if "model" in layout.roles or not _describes_models(label or ""):
                raise layout.table.broken(str(error), row, column) from None
            parsed.append((None, None))
    return parsed


def _fill_down(texts: Texts, roles: dict[str, str]) -> None:
    """In a harness's table, a further metric has blanks that mean "as above"."""
    kept = [roles[role] for role in ("model", "benchmark", "filter", "shots") if role in roles]
    for place in range(1, len(texts["row"])):
        if texts[roles["benchmark"]][place] is None and texts[roles["metric"]][place]:
            for column in kept:
                texts[column][place] = texts[column][place] or texts[column][place - 1]


def _headings(
    layout: Layout, values: dict[str, list[Any]], is_transposed: bool, is_long: bool
) -> dict[str, dict[str, Any]]:
    """The fields of a reading that each column's header gives."""
    names = {column: layout.names[column] for column in values}
    if is_transposed:
        return {column: {"model": name} for column, name in names.items()}
    if is_long or all(_is_metric(layout, column) for column in names):
        headings = {column: columns.describe(name) for column, name in names.items()}
        for column, fields in headings.items():
            name = fields.pop("benchmark")
            if column != layout.roles.get("score"):
                fields["metric"] = metric_name(name)
        return headings
    headings = {c: columns.describe(name, with_metric=True) for c, name in names.items()}
    plain = {c: f for c, f in headings.items() if "metric" not in f}
    twins = {name_key(f["benchmark"]) for f in headings.values() if "metric" in f}
    for fields in plain.values():
        if name_key(fields["benchmark"]) in twins:
            fields["metric"] = "score"
    numbers = {
        column: np.array([value for value, _ in values[column]], dtype=float)
        for column in names
        if headings[column].get("metric") != "raw"
    }
    for column, (fields, why) in derived_columns(names, numbers).items():
        if column not in layout.told:
            headings[column] |= fields
            layout.table.notes.append(f"{names[column]} does not count: {why}")
    return headings


def row_fields(layout: Layout, line: dict[Any, Any], mark: str | None) -> dict[str, Any]:
    """The fields of a reading that the cells with a role give."""
    fields: dict[str, Any] = {}
    if name := line.get("model"):
        revision = None if cells.is_missing(line.get("revision")) else line["revision"]
        fields["model"] = model_name(re.sub(r"</?a\b[^>]*>", "", name), revision)
    if name := line.get("benchmark"):
        fields |= _describe(name)
    line = {role: cell for role, cell in line.items() if not cells.is_missing(cell)}
    if (part := line.get("subject")) and not columns.is_average(part):
        fields |= {"part": part, "is_rollup": is_category(part)}
    if metric := line.get("metric"):
        fields["metric"] = metric_name(metric.rstrip(" ↑↓"), line.get("filter"))
    if variant := {role: line[role] for role in ("adapter", "commit") if role in line} | variant_of(
        {"precision": line.get("precision")}
    ):
        fields["variant"] = variant
    if shots := re.search(r"\d+|zero", line.get("shots", "").lower()):
        fields["shots"] = int(shots[0].replace("zero", "0"))
    if "higher_is_better" in line:
        said = cells.clean(line["higher_is_better"])
        fields["higher_is_better"] = bool(cells.TRUTH.get(said, said != "0"))
    with suppress(ValueError, KeyError, OverflowError):
        moment = datetime.fromisoformat(line["date"])
        fields["run_at"] = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    with suppress(cells.CellError):
        fields["stderr"] = cells.parse(line.get("stderr"), mark)[0]
    with suppress(ValueError, KeyError, OverflowError):
        fields["n_questions"] = int(float(re.sub(r"[,. ](?=\d{3}\b)", "", line["n_questions"])))
    if "params_b" in line:
        header = layout.names[layout.roles["params_b"]] if "params_b" in layout.roles else ""
        fields["params_b"] = size_of(line["params_b"], header, mark)
    fields["model_type"] = type_in(line.get("model_type", ""))
    fields |= {"family": line.get("family"), "setting": line.get("split")}
    return {name: value for name, value in fields.items() if value is not None}


@cache
def _describe(name: str) -> dict[str, Any]:
    # lm-eval's printed table sets the members of a group off with a dash.
    fields = columns.describe(name)
    return fields | {"is_rollup": True} if columns.is_average(name) or name[:2] == "- " else fields


def size_of(cell: str, header: str = "", mark: str | None = ".") -> float | None:
    """Billions of parameters, from "7", "7B", "350M" or a plain count. Zero stands for unknown."""
    try:
        size = cells.parse(cell, mark or ".")[0] or 0
    except cells.CellError:
        return size_in(cell.replace(" ", "").replace(",", "."))
    size /= 1e9 if size >= 1e5 else 1e3 if words(header).endswith(" m") else 1
    return size if 0 < size < 1e5 else None
