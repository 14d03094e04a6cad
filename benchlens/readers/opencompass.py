"""OpenCompass's summaries and result files. Its configurations are Python, and are never read."""

import csv
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from benchlens.names import benchmark_aliases, name_key
from benchlens.readers.documents import text_of
from benchlens.readers.files import File, SkippedError, beside, read_whole
from benchlens.readers.records import (
    Question,
    Reading,
    Response,
    Source,
    as_letter,
    as_prediction,
    item_of,
    number,
)
from benchlens.readers.tables import cells
from benchlens.readers.tables.containers import tables_in
from benchlens.readers.tables.grids import Table, from_rows
from benchlens.readers.vocabulary import metric_name, share_unit, split_task

FORMAT = "opencompass"
SUMMARY = re.compile(rb"(?i)dataset\W+version\W+metric\W+mode\W")
NOT_METRICS = ("bp", "sys_len", "ref_len", "type", "details", "extract_rate")
# Fields of a question's details, under each of their names.
CORRECT = ("correct", "is_correct", "cascade_correct")
SAID = ("pred", "predictions", "prediction")
GOLD = ("answer", "refr", "references", "gold")


def recognises(file: File) -> bool:
    kind = file.path.parent.parent.name
    if kind == "predictions" and "0" in file.keys:
        raise SkippedError("it is read with its OpenCompass result file")
    if kind == "results" and file.keys:
        values = [value for key, value in file.document.items() if key not in NOT_METRICS]
        is_run = _run_time(file.path) is not None or "details" in file.keys
        is_flat = all(isinstance(value, int | float) for value in values)
        return is_run or (is_flat and bool(file.keys & {"accuracy", "score"}))
    return SUMMARY.search(file.head[:4096]) is not None and not file.is_json


def read(file: File, source: Source) -> None:
    if file.keys:
        _read_result(file, source)
        return
    if file.path.suffix in (".txt", ".md") and file.path.with_suffix(".csv").is_file():
        raise SkippedError("it repeats the summary's CSV file")
    section = re.search(rb"csv format\s+\^+\s+(.*?)\n\$\$\$", read_whole(file.path), re.DOTALL)
    if section:
        rows = csv.reader(section[1].decode().splitlines())
        table = from_rows(file.path, list(enumerate(rows, 1)))
    else:
        table = next(tables_in(file))
    source.readings += _summary(table)
    if not source.readings:
        source.notes.append("the summary has only dashes")
    results = file.path.parent.parent / "results"
    lacking = [
        reading
        for reading in source.readings
        if (reading.version or " " in (reading.setting or ""))  # not a group
        and (results / reading.model).is_dir()
        and not (results / reading.model / f"{reading.task or reading.benchmark}.json").exists()
    ]
    if lacking:
        source.notes.append(f"{len(lacking)} of its scores have no result file; was it edited?")


def _run_time(path: Path) -> float | None:
    stamps = re.findall(r"(?<!\d)20\d\d[01]\d[0-3]\d_[0-2]\d[0-5]\d[0-5]\d(?!\d)", str(path))
    if not stamps:
        return None
    # The folder's time, since a summary can be written again later.
    moment = datetime.strptime(
        stamps[-2 if stamps[-1] in path.name and stamps[1:] else -1], "%Y%m%d_%H%M%S"
    )
    return moment.replace(tzinfo=UTC).timestamp()


def _reading(path: Path, model: str, dataset: str, metric: str) -> Reading:
    plain = re.sub(r" \(\d+ runs average\)", "", metric)
    return Reading(
        model=model,
        **split_task(dataset),
        score=None,
        metric=metric_name(plain),
        unit="percent" if plain == "score" else share_unit(plain, "percent"),
        run_at=_run_time(path),
    )


def _summary(table: Table) -> Iterator[Reading]:
    texts = table.texts()
    start = [name.lower() for name in table.header].index("dataset")
    rows = list(zip(*(texts[str(start + place)] for place in range(4)), strict=True))
    # A group's row has no version. Its data sets are named after it.
    groups = sorted(
        {name for name, version, *_ in rows if name and cells.is_missing(version)}, key=len
    )
    owners = {
        name: group
        for group in groups
        for name, *_ in rows
        if name and name not in groups and name.startswith((f"{group}_", f"{group}-"))
    }
    owners = {k: v for k, v in owners.items() if list(owners.values()).count(v) > 1}
    totals = {split_task(name)["benchmark"] for name, *_ in rows if name and name not in groups}
    after = (str(place) for place in range(start + 4, len(table.header)) if table.header[place])
    models = [column for column in after if any(map(cells.is_number, texts[column]))]
    mark = cells.decimal_mark(cell for column in models for cell in texts[column]) or "."

    for place, (name, version, metric, mode) in enumerate(rows):
        for column in models:
            try:
                score, _ = cells.parse(texts[column][place], mark)
            except cells.CellError as error:
                raise table.broken(str(error), texts["row"][place], column) from None
            if score is None or (metric or "") in NOT_METRICS:
                continue
            if name is None:
                raise table.broken("has a score but no data set", texts["row"][place])
            reading = _reading(table.path, table.header[int(column)], name, metric or "score")
            reading.score, reading.setting = score, None if cells.is_missing(mode) else mode
            if name in owners and reading.part is None:
                part = name[len(owners[name]) + 1 :]
                reading = replace(reading, benchmark=owners[name], part=part, task=name)
            if name in groups:
                is_total = (
                    name in {*owners.values(), *totals} or name_key(name) in benchmark_aliases()
                )
                reading.is_rollup = reading.part is not None or not is_total
                if "average" in (metric or ""):
                    reading.metric, reading.unit = None, "percent"
            elif reading.part is None:
                reading.setting = f"{mode} {version}"  # the version is the prompt's checksum
            else:
                reading.version = version
            yield reading


def _read_result(file: File, source: Source) -> None:
    path, result = file.path, file.document
    if "error" in result:
        raise SkippedError("its evaluation failed")
    for metric, value in result.items():
        if metric not in NOT_METRICS and number(value) is not None:
            reading = _reading(path, path.parent.name, path.stem, metric)
            source.readings.append(replace(reading, score=float(value)))
    main = next((reading for reading in source.readings if reading.unit), None)
    if main is None:
        return
    predictions = beside(path.parents[2] / "predictions" / path.parent.name / path.name) or {}
    details = result.get("details") or predictions
    numbered = details.items() if isinstance(details, dict) else enumerate(details)
    rows = {str(key): row for key, row in numbered if isinstance(row, dict)}
    responses = [
        _response(item_of(main.part, key), row, predictions.get(key) or {})
        for key, row in rows.items()
    ]
    if responses and not any(name in row for row in rows.values() for name in CORRECT):
        # Equal texts count as right only if that gives the score that OpenCompass reports.
        responses = [
            (q, float(said is not None and said == q.answer), said) for q, _, said in responses
        ]
        share = 100 * sum(score or 0 for _, score, _ in responses) / len(responses)
        if abs(share - (main.score or 0)) > 0.01:
            source.notes.append("its details do not say which answers are right, so are not kept")
            return
    source.add_responses(main, responses)


def _response(item_id: str, row: dict[str, Any], prediction: dict[str, Any]) -> Response:
    def repeats(names: tuple[str, ...]) -> list[Any]:
        value = next((row[name] for name in names if row.get(name) is not None), None)
        # In the current shape each field is a list, with one entry for each repeat.
        return [] if value is None else value if "example_abbr" in row else [value]

    marks = [mark for mark in repeats(CORRECT) if isinstance(mark, int | float)]
    said = {as_letter(answer, None) for answer in repeats(SAID)}
    prompt = next(iter(repeats(("prompt", "origin_prompt"))), prediction.get("origin_prompt"))
    answer = as_letter(next(iter(repeats(GOLD)), prediction.get("gold")), None)
    text = said.pop() if len(said) == 1 else None
    question = Question(item_id, text_of(prompt), None, answer)
    return question, sum(marks) / len(marks) if marks else None, as_prediction(text)
