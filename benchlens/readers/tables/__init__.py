"""Plain tables of scores, responses or questions, in any of the usual containers."""

import hashlib

from benchlens.readers.files import File, UnrecognisedError
from benchlens.readers.records import Source
from benchlens.readers.tables import columns
from benchlens.readers.tables.containers import tables_in
from benchlens.readers.tables.layout import Layout
from benchlens.readers.tables.questions import read_questions
from benchlens.readers.tables.responses import read_responses
from benchlens.readers.tables.scores import read_scores

FORMAT = "table"
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet")


def recognises(file: File) -> bool:
    return True


def read(file: File, source: Source) -> None:
    reasons = []
    for table in tables_in(file):
        where = f"{table.title}: " if table.title else ""
        try:
            layout = Layout(table, file.batch.options)
            file.batch.headers.update(table.header)
            if layout.is_guessed and not _is_meant(file, layout):
                raise UnrecognisedError(
                    "no header says model or benchmark; name the file to import it"
                )
            _read(layout, source)
            if file.batch.options.columns:  # --column can name a row of scores too
                file.batch.headers.update(
                    n for r in source.readings for n in (r.model, r.benchmark)
                )
            source.notes += [where + note for note in table.notes]
        except UnrecognisedError as reason:
            reasons.append(f"{where}{reason}")
    if not source.readings and not source.listed:
        raise UnrecognisedError(reasons[0] if reasons else "it holds no scores")
    source.notes += [f"skipped {reason}" for reason in reasons]
    with file.path.open("rb") as opened:
        source.checksum = hashlib.file_digest(opened, "sha256").hexdigest()


def _is_meant(file: File, layout: Layout) -> bool:
    """Folders also hold configurations and notes, which can look like tables of anything."""
    if file.path.resolve() in file.batch.named or file.path.suffix.lower() in TABLE_SUFFIXES:
        return True
    labels = layout.values(layout.roles.get("benchmark", "0"))
    return layout.has_known_benchmark([*layout.table.header, *labels])


def _read(layout: Layout, source: Source) -> None:
    roles, kind = layout.roles, layout.options.kind
    is_scored = "score" in roles or any(columns.is_metric(layout.names[c]) for c in layout.free)
    by_question = kind != "scores" and bool(roles.keys() & {"item_id", "question"})
    if kind != "questions" and (layout.matrix_columns or (by_question and is_scored)):
        read_responses(layout, source)
    elif by_question and "question" in roles:
        for benchmark, questions in read_questions(layout).items():
            source.listed[benchmark] = source.add_questions(questions)
    elif by_question:
        raise UnrecognisedError("it has question ids, but no score and no question; see --column")
    else:
        source.readings += read_scores(layout)
