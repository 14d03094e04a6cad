"""Read a table of scores, long or wide and either way round."""

import re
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
from benchlens.readers.tables.repeats import Repeats
from benchlens.readers.tables.totals import derived_columns
from benchlens.readers.vocabulary import is_category, metric_name, model_name, variant_of, words

ABOUT_MODELS = ("params_b", "family", "model_type")
# The roles that tell one run from another.
IDENTITY = (
    *("model", "benchmark", "metric", "filter", "shots", "split", "revision", "precision"),
    *("adapter", "commit", "higher_is_better"),
)
COSTS = ("cost", "price", "latency", "throughput")
Texts = dict[str, list[Any]]


def read_scores(layout: Layout) -> list[Reading]:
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
        scored = [c for c in scored if c in layout.told or not columns.is_no_model(layout.names[c])]
    is_long = "benchmark" in roles and not is_transposed
    if is_long and "model" not in roles and not options.model:
        table.notes.append(f"it names no model, so {layout.default_name!r} is used; see --model")
    _fill_down(texts, roles)

    extras = ["date", "subject"] if "benchmark" in roles else ["date"]
    extras += ("stderr", "n_questions") if len(scored) == 1 else ()
    given = {role: roles[role] for role in (*IDENTITY, *ABOUT_MODELS, *extras) if role in roles}
    if "metric" not in given:
        given.pop("filter", None)
    places, described = _score_rows(layout, texts, values, is_transposed)
    identity = [column for role, column in given.items() if role in (*IDENTITY, "subject")]
    others = [c for c in layout.names if c not in (*identity, *values) and c not in layout.told]
    repeats = Repeats(layout, texts, places, identity, others)
    if scored == [roles.get("score")] and identity == [roles.get("model")] and not repeats.telling:
        listed = layout.values(roles["model"])
        if len(set(listed)) < 0.75 * len(listed) and not options.benchmark:
            raise table.broken("models repeat, but no column is named benchmark; see --column")
    layout.note_unused([*given.values(), *scored, *repeats.telling], "that are not scores")

    headings = _headings(layout, values, is_transposed, is_long)
    for role, place in described.items():
        for column in scored:
            headings[column] |= row_fields(layout, {role: texts[column][place]}, mark)
    labels = {
        role: {texts[roles[role]][place] for place in places} if role in roles else set()
        for role in ("model", "benchmark")
    }
    models = columns.without_footnotes(labels["model"])
    benchmarks = columns.describe_all(labels["benchmark"], is_transposed and "metric" not in roles)
    for name in columns.averages(labels["benchmark"]):
        benchmarks[name]["is_rollup"] = True
    blank = {
        "model": options.model or layout.default_name,
        "benchmark": options.benchmark or layout.default_name,
        "unit": options.scale and str(options.scale),
    } | columns.shots_in(table.title or "")
    found = []
    for place in places:
        line = {role: texts[column][place] for role, column in given.items()}
        name = line.pop("benchmark", "")
        fields = blank | benchmarks.get(name, {})
        # lm-eval's printed table sets the members of a group off with a dash.
        fields |= {"is_rollup": True} if name.startswith("- ") else {}
        fields |= row_fields(layout, line | {"model": models.get(line.get("model", ""))}, mark)
        repeats.mark(fields, place)
        for column in scored:
            score, error = values[column][place]
            if score is not None:
                extra = {"unit": "percent"} if cells.is_percent(texts[column][place]) else {}
                extra |= {"stderr": error} if error is not None else {}
                found.append(Reading(**fields | headings[column] | extra, score=score))
    return repeats.averaged(found)


def _score_rows(
    layout: Layout, texts: Texts, values: dict[str, list[Any]], is_transposed: bool
) -> tuple[list[int], dict[str, int]]:
    """The places of the rows that hold scores, and of those that give a size, family or type."""
    labels = {role: layout.roles[role] for role in ("model", "benchmark") if role in layout.roles}
    told = {name_key(name) for name, role in layout.options.columns.items() if role == "scores"}
    places, described, skipped = [], {}, []
    for place, row in enumerate(texts["row"]):
        line = {role: texts[column][place] for role, column in labels.items()}
        model, name = line.get("model") or "", line.get("benchmark") or ""
        if is_transposed and (role := columns.role_of(name)) in ABOUT_MODELS:
            described[role] = place
        if all(own[place][0] is None for own in values.values()):
            continue
        is_told = bool(told) and name_key(name or model) in told
        if columns.is_no_model(model) and not is_told:
            skipped.append(model)
        elif empty := [labels[role] for role, cell in line.items() if cell is None]:
            raise layout.table.broken("has a score but no name", row, empty[0])
        # A column of benchmarks is trusted, but for names such as "Params" and "Cost (USD)".
        elif name and not is_told and _describes_models(name) and (is_transposed or _is_cost(name)):
            skipped.append(name)
        else:
            places.append(place)
    if skipped:
        layout.table.notes.append(f"rows that are not scores: {', '.join(dict.fromkeys(skipped))}")
    return places, described


def _is_cost(name: str) -> bool:
    return columns.role_of(name) == "params_b" or words(name).startswith(COSTS)


def _describes_models(name: str) -> bool:
    role = columns.role_of(name)
    return role in (*ABOUT_MODELS, "date") or columns.is_not_a_score(name)


def _is_metric(layout: Layout, column: str) -> bool:
    return column == layout.roles.get("score") or columns.is_qualifier(layout.names[column])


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
            (layout.is_numeric(column) or _is_meant(layout, column))
            and not columns.is_not_a_score(layout.names[column])
            and not columns.is_error_of(layout.names[column], layout.names.values())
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


def _is_meant(layout: Layout, column: str) -> bool:
    """Whether a column must hold scores, so that text in it is an error and no reason to skip."""
    values = layout.values(column)
    n_numbers = sum(cells.is_number(cell) or cells.is_rough_number(cell) for cell in values)
    return bool(values) and (
        2 * n_numbers >= len(values) or layout.has_known_benchmark([layout.names[column]])
    )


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
    """Fill the blanks that mean "as above": merged cells, and a harness's further metrics."""
    keys = [roles[r] for r in ("model", "benchmark", "filter", "shots", "metric") if r in roles]
    labels = [roles[role] for role in ("model", "benchmark") if role in roles]
    sizes = texts[roles["params_b"]] if "params_b" in roles else [None] * len(texts["row"])
    # Merged cells give each name once. Elsewhere a blank is a name that was forgotten.
    written = {column: list(filter(None, texts[column])) for column in labels}
    merged = {c for c in labels if len(set(written[c])) == len(written[c]) or "metric" in roles}
    seen = set()
    for place, size in enumerate(sizes):
        own = [texts[column][place] for column in keys]
        # A row of averages has no name either, but then it has no size such as 7B.
        size = size if size and not cells.is_number(size) else None
        blanks = {column for column in labels if texts[column][place] is None}
        if place and blanks and blanks <= merged and (size or any(own)):
            filled = [cell or texts[c][place - 1] for c, cell in zip(keys, own, strict=True)]
            if (*filled, size) not in seen:
                own = filled
                for column, cell in zip(keys, own, strict=True):
                    texts[column][place] = cell
        seen.add((*own, size))


def _headings(
    layout: Layout, values: dict[str, list[Any]], is_transposed: bool, is_long: bool
) -> dict[str, dict[str, Any]]:
    """The fields of a reading that each column's header gives."""
    names = {column: layout.names[column] for column in values}
    if is_transposed:
        models = columns.without_footnotes(names.values())
        return {column: {"model": models[name]} for column, name in names.items()}
    if is_long or all(_is_metric(layout, column) for column in names):
        headings = {column: columns.describe(name) for column, name in names.items()}
        for column, fields in headings.items():
            name = fields.pop("benchmark")
            if columns.shots_in(name):
                fields |= columns.shots_in(name)
            elif column != layout.roles.get("score"):
                fields["metric"] = metric_name(name)
        return headings
    described = columns.describe_all(names.values(), with_metric=True)
    headings = {column: described[name] for column, name in names.items()}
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
        fields["model"] = model_name(name, revision)
    if name := line.get("benchmark"):
        fields |= columns.describe(name) | ({"is_rollup": True} if columns.is_average(name) else {})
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


def size_of(cell: str, header: str = "", mark: str | None = ".") -> float | None:
    """Billions of parameters, from "7", "7B", "350M" or a plain count. Zero stands for unknown."""
    try:
        size = cells.parse(cell, mark or ".")[0] or 0
    except cells.CellError:
        short = re.sub(r"(?i)(tr|[bm])illions?|(?<=\d)bn", lambda m: m[0][0], cell.replace(" ", ""))
        short = short.replace(",", ".")
        trillions = re.fullmatch(r"(?i)[~≈]?(\d+(?:\.\d+)?)t", short)
        return float(trillions[1]) * 1000 if trillions else size_in(short)
    size /= 1e9 if size >= 1e5 else 1e3 if words(header).endswith((" m", " millions")) else 1
    return size if 0 < size < 1e5 else None
