"""Read responses from a long table or a models × questions matrix, without holding them all."""

import numpy as np
import polars as pl

from benchlens.names import model_key
from benchlens.readers.records import RESPONSE_COLUMNS, Question, Reading, Source
from benchlens.readers.tables import cells, columns
from benchlens.readers.tables.layout import Layout
from benchlens.readers.tables.questions import choices_in, question_of, text_id
from benchlens.readers.tables.repeats import kind_of
from benchlens.readers.tables.scores import ABOUT_MODELS, IDENTITY, row_fields

ABOUT_QUESTIONS = ("question", "choices", "answer", "subject", "category")
TELLING = "column "  # before the place of a column that has no role


def read_responses(layout: Layout, source: Source) -> None:
    rows = _long(layout)
    present = rows.collect_schema().names()
    identity = [role for role in IDENTITY if role in present]
    traits = [role for role in ABOUT_MODELS if role in present]
    about = [role for role in ABOUT_QUESTIONS if role in present]
    rows = _with_ids(layout, _with_scores(layout, _with_one_spelling(layout, rows)), present)

    if is_repeated := _has_repeats(rows, [*identity, "item_id"]):
        rows, identity = _told_apart(layout, rows, identity)
    if is_repeated and _has_repeats(rows, [*identity, "item_id"]):
        layout.table.notes.append("a model answers some questions several times; the mean is kept")
        rows = rows.group_by(*identity, "item_id", *about).agg(
            pl.col("score").mean(), _agreed("prediction"), pl.col("row", *traits).min()
        )
        if about and _has_repeats(rows, [*identity, "item_id"]):
            raise layout.table.broken("one item_id stands for different questions of one model")

    # Runs that put different questions under the same ids get question sets of their own.
    edition = pl.struct("item_id", "question").hash().sum() if "question" in about else pl.lit(0)
    runs = (
        rows.group_by(identity)
        .agg(pl.col("score").mean(), pl.col("row", *traits).min(), n=pl.len(), edition=edition)
        .sort("row", *identity)
        .with_row_index("reading", len(source.readings))
        .collect(engine="streaming")
    )
    keyed = rows.join(
        runs.lazy().select(*identity, "reading", "edition"), on=identity, nulls_equal=True
    )
    asked = keyed if "question" in about else rows.with_columns(edition=pl.lit(0))
    questions = asked.group_by("benchmark", "edition", "item_id").agg(map(_agreed, about))
    sets = {
        key: source.add_questions(_questions(part))
        for key, part in questions.collect(engine="streaming").group_by("benchmark", "edition")
    }
    for run in runs.iter_rows(named=True):
        source.readings.append(
            Reading(
                **row_fields(layout, {role: run[role] for role in identity + traits}, None)
                | {"unit": "fraction"},
                score=round(run["score"], 12),  # the last digits depend on the order of the sum
                n_questions=run["n"],
                question_set=sets[run["benchmark"], run["edition"]],
            )
        )
    source.responses.append(keyed.select(*RESPONSE_COLUMNS).cast(pl.Schema(RESPONSE_COLUMNS)))


def _telling(layout: Layout) -> dict[str, str | None]:
    """The columns that can make another model, test or question of a row, with their kinds."""
    kinds = {column: kind_of(layout.names[column]) for column in layout.free}
    kinds |= {layout.roles[r]: "model" for r in ("params_b", "model_type") if r in layout.roles}
    kinds |= {layout.roles["category"]: "part"} if "category" in layout.roles else {}
    return {column: kind for column, kind in kinds.items() if kind in ("model", "test", "part")}


def _told_apart(
    layout: Layout, rows: pl.LazyFrame, identity: list[str]
) -> tuple[pl.LazyFrame, list[str]]:
    """Answers to one id are not repeats if they differ in size, prompt, language or the like."""
    for column, kind in _telling(layout).items():
        own = pl.col(f"{TELLING}{column}")
        counts = rows.group_by(*identity, "item_id").agg(n=own.n_unique())
        if counts.select(pl.col("n").max()).collect(engine="streaming").item() < 2:
            continue
        layout.table.notes.append(f"rows that differ in {layout.names[column]} are kept apart")
        if kind == "test":
            before = ["split"] if "split" in identity else []
            rows = rows.with_columns(split=pl.concat_str(*before, own, separator=", "))
            identity = [*dict.fromkeys([*identity, "split"])]
        elif kind == "part":
            rows = rows.with_columns(
                item_id=pl.concat_str(own, "item_id", separator="/", ignore_nulls=True)
            )
        else:
            rows = rows.with_columns(pl.concat_str("model", own, separator=" ", ignore_nulls=True))
    return rows, identity


def _agreed(name: str) -> pl.Expr:
    """A group's value, or NULL if it has several: an "answer" that varies by model is no key."""
    return pl.when(pl.col(name).min() == pl.col(name).max()).then(pl.col(name).min()).alias(name)


def _questions(lines: pl.DataFrame) -> list[Question]:
    return [question_of(line | {"choices": choices_in(line)}) for line in lines.to_dicts()]


def _long(layout: Layout) -> pl.LazyFrame:
    """One row for each response, in columns named after their roles."""
    table, roles, matrix = layout.table, dict(layout.roles), layout.matrix_columns
    if not matrix and "score" not in roles:
        metrics = [column for column in layout.free if columns.is_metric(layout.names[column])]
        if len(metrics) != 1:
            raise table.broken("which column is the score? Name it with --column HEADER=score")
        roles["score"] = metrics[0]
    wanted = (*IDENTITY, *ABOUT_MODELS, *ABOUT_QUESTIONS, "item_id", "score", "prediction")
    used = {role: column for role, column in roles.items() if role in wanted}
    layout.note_unused([*used.values(), *matrix])
    schema = table.frame.collect_schema()
    named = [
        (pl.col(column) if role == "score" else _text(column, schema[column])).alias(role)
        for role, column in used.items()
    ]
    telling = {f"{TELLING}{c}": _text(c, schema[c]) for c in _telling(layout)}
    named += [text.alias(name) for name, text in telling.items()]
    rows = table.frame.select("row", *named, pl.col(matrix).cast(pl.String))
    if matrix:
        across = "item_id" if "model" in used else "model"
        names = {column: layout.names[column] for column in matrix}
        if len(set(names.values())) < len(names):
            raise table.broken("two columns of the matrix have the same header")
        rows = rows.unpivot(
            matrix, index=["row", *used, *telling], variable_name=across, value_name="score"
        )
        rows = rows.with_columns(pl.col(across).replace_strict(names))
        used[across] = ""
        if across == "model":
            rows = _without_totals(
                layout, rows, rows.select("item_id").unique().collect()["item_id"]
            )
    for role in ("model", "benchmark"):
        if role not in used:
            name = getattr(layout.options, role) or layout.default_name
            table.notes.append(f"it names no {role}, so {name!r} is used; see --{role}")
            rows = rows.with_columns(pl.lit(name).alias(role))
    return rows if "prediction" in used else rows.with_columns(prediction=pl.lit(None, pl.String))


def _without_totals(layout: Layout, rows: pl.LazyFrame, names: pl.Series) -> pl.LazyFrame:
    if totals := sorted(filter(columns.is_no_model, names.drop_nulls().unique())):
        layout.table.notes.append(f"rows that are not responses: {', '.join(totals)}")
        return rows.filter(~pl.col(names.name).is_in(totals).fill_null(False))
    return rows


def _with_one_spelling(layout: Layout, rows: pl.LazyFrame) -> pl.LazyFrame:
    """With names that differ only in case written alike."""
    names = rows.select("model", "benchmark").unique().collect(engine="streaming")
    rows = _without_totals(layout, rows, names["model"])
    for column in names:
        first: dict[str, str] = {}
        usual = {
            n: first.setdefault(model_key(n), n)
            for n in column.drop_nulls().unique().sort(descending=True)
        }
        if merged := {name: kept for name, kept in usual.items() if name != kept}:
            layout.table.notes += [f"{name} is taken as {kept}" for name, kept in merged.items()]
            rows = rows.with_columns(pl.col(column.name).replace(merged))
    return rows


def _text(column: str, kind: pl.DataType) -> pl.Expr:
    if kind.is_nested():
        return pl.struct(text=pl.col(column)).struct.json_encode()
    return pl.col(column).cast(pl.String).str.strip_chars().replace("", None)


def _with_scores(layout: Layout, rows: pl.LazyFrame) -> pl.LazyFrame:
    """The rows that have a score, which is checked to be a number from 0 to 1."""
    score, whole = pl.col("score"), 100 if layout.options.scale == "percent" else 1
    kind = rows.collect_schema()["score"]
    if kind.is_numeric() or kind == pl.Boolean:
        value = score.cast(pl.Float64) / whole
    else:
        firsts = rows.group_by(score.cast(pl.String)).agg(pl.col("row").min()).sort("row").collect()
        mark, meaning = layout.mark({"": firsts["score"].to_list()}, [""]), {}
        for text, row in firsts.drop_nulls().iter_rows():
            try:
                if (found := cells.TRUTH.get(cells.clean(text))) is None:
                    found = cells.parse(text, mark)[0]
                    found = found and found / (100 if cells.is_percent(text) else whole)
            except cells.CellError as error:
                raise layout.table.broken(str(error), row) from None
            meaning[text] = found
        value = score.cast(pl.String).replace_strict(meaning, default=None, return_dtype=pl.Float64)
    rows = rows.with_columns(score=value).filter(score.is_not_nan())
    keys = [key for key in ("model", "benchmark", "item_id") if key in rows.collect_schema()]
    is_wrong = ~score.is_between(0, 1) | pl.any_horizontal(pl.col(keys).is_null())
    for wrong in rows.filter(is_wrong).head(1).collect(engine="streaming").to_dicts():
        empty = [key for key in keys if wrong[key] is None]
        cause = (
            f"has a score but no {empty[0]}"
            if empty
            else f"a response scores {wrong['score'] * whole:g}, which is not from 0 to {whole}; "
            "for scores out of 100 give --scale percent"
        )
        raise layout.table.broken(cause, wrong["row"])
    return rows


def _with_ids(layout: Layout, rows: pl.LazyFrame, present: list[str]) -> pl.LazyFrame:
    item = pl.col("item_id")
    if "item_id" not in present:
        ids = {text: text_id(text) for (text,) in rows.select("question").unique().collect().rows()}
        return rows.with_columns(item_id=pl.col("question").replace_strict(ids))
    if any(text.endswith(".0") for text in layout.values(layout.roles.get("item_id", "0"))):
        rows = rows.with_columns(item.str.replace(r"^(\d+)\.0$", "$1"))
    if "subject" in present:
        subjects = rows.group_by("benchmark", "item_id").agg(pl.col("subject").n_unique())
        if subjects.select(pl.col("subject").gt(1).any()).collect().item():
            layout.table.notes.append("ids start again in each subject, so become subject/id")
            return rows.with_columns(
                item_id=pl.concat_str("subject", item, separator="/", ignore_nulls=True)
            )
    return rows


def _has_repeats(rows: pl.LazyFrame, key: list[str]) -> bool:
    hashes = rows.select(pl.struct(key).hash()).collect(engine="streaming").to_series()
    ordered = hashes.to_numpy(writable=True)
    ordered.sort()
    return bool(np.any(ordered[1:] == ordered[:-1]))
