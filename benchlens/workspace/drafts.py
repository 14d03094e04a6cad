"""Write what the readers yield as the three Parquet tables of one import."""

import io
import json
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import msgspec
import polars as pl

from benchlens.readers.files import BrokenFileError, shown
from benchlens.readers.records import Question, Source, questions_frame
from benchlens.workspace.store import TABLES

KINDS: dict[str, Any] = {
    "integer": pl.Int32,
    "bigint": pl.Int64,
    "varchar": pl.String,
    "varchar[]": pl.List(pl.String),
    "double": pl.Float64,
    "boolean": pl.Boolean,
}
ROWS_IN_MEMORY = {"scores": 200_000, "questions": 100_000, "responses": 1_000_000}


def schema_of(table: str) -> pl.Schema:
    return pl.Schema({name: KINDS[kind] for name, kind in TABLES[table].items()})


class Draft:
    """An import being written. A large table goes into several files: name.parquet, name-1..."""

    def __init__(self, folder: Path, import_id: int, study: str, imported_at: float) -> None:
        folder.mkdir(parents=True)
        self.folder = folder
        self.shared = {"import_id": import_id, "study": study, "imported_at": imported_at}
        self.waiting: dict[str, list[Any]] = {table: [] for table in TABLES}
        self.n_waiting = dict.fromkeys(TABLES, 0)
        self.n_files = dict.fromkeys(TABLES, 0)
        self.n_readings = 0
        self.sets: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: Any, error: Any, trace: TracebackType | None) -> None:
        for table in TABLES if kind is None else ():
            if self.waiting[table] or not self.n_files[table]:
                self._flush(table)

    def add(self, source: Source, file: int) -> None:
        origin = self.shared | {"file": file, "source": shown(source.path), "format": source.format}
        for frame in source.responses:
            numbered = frame.with_columns(
                pl.col("reading") + self.n_readings,
                import_id=pl.lit(self.shared["import_id"], pl.Int32),
            ).select(list(TABLES["responses"]))
            if isinstance(numbered, pl.LazyFrame):
                try:
                    numbered.sink_parquet(self._next_file("responses"))
                except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
                    raise BrokenFileError(
                        source.path, f"cannot be copied into the store ({error})"
                    ) from None
            else:
                self._hold("responses", [numbered], len(numbered))

        rows = msgspec.to_builtins(source.readings)
        for place, row in enumerate(rows, self.n_readings):
            variant = json.dumps(row["variant"], sort_keys=True) if row["variant"] else "{}"
            row.update(origin, reading=place, variant=variant)
        self._hold("scores", rows, len(rows))
        self.n_readings += len(rows)

        unseen = source.question_sets.keys() - self.sets - set(source.listed.values())
        self.sets |= unseen
        for benchmark, name in [*source.listed.items(), *((None, name) for name in sorted(unseen))]:
            about = origin | {"benchmark": benchmark, "question_set": name}
            self._hold(
                "questions", [(about, source.question_sets[name])], len(source.question_sets[name])
            )

    def _hold(self, table: str, parts: list[Any], n_rows: int) -> None:
        self.waiting[table] += parts
        self.n_waiting[table] += n_rows
        if self.n_waiting[table] >= ROWS_IN_MEMORY[table]:
            self._flush(table)

    def _flush(self, table: str) -> None:
        schema, parts = schema_of(table), self.waiting[table]
        if table == "scores":
            frame = pl.DataFrame({name: [row[name] for row in parts] for name in schema}, schema)
        elif table == "questions":
            frame = _questions(parts, schema)
        else:
            frame = pl.concat([pl.DataFrame(schema=schema), *parts], rechunk=True)
        # Writing the file itself, Polars can report a full disk as a "transport error".
        frame.write_parquet(content := io.BytesIO(), compression_level=1)
        self._next_file(table).write_bytes(content.getbuffer())
        self.waiting[table], self.n_waiting[table] = [], 0

    def _next_file(self, table: str) -> Path:
        self.n_files[table] += 1
        suffix = f"-{self.n_files[table] - 1}" if self.n_files[table] > 1 else ""
        return self.folder / f"{table}{suffix}.parquet"


def _questions(
    sets: list[tuple[dict[str, Any], list[Question]]], schema: pl.Schema
) -> pl.DataFrame:
    frame = questions_frame([question for _, questions in sets for question in questions])
    shared = {name: kind for name, kind in schema.items() if name not in frame}
    about = pl.DataFrame([row for row, _ in sets], shared)
    places = [place for place, (_, questions) in enumerate(sets) for _ in questions]
    return frame.hstack(about[places]).select(schema.names())
