"""Every Eval Ever's records, and their files of instances."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from benchlens.names import name_key
from benchlens.readers.documents import text_of
from benchlens.readers.files import File, beside
from benchlens.readers.records import (
    Question,
    Reading,
    Response,
    Source,
    as_letter,
    as_prediction,
    item_of,
    number,
    response_score,
)
from benchlens.readers.tables.columns import is_average
from benchlens.readers.vocabulary import metric_name, split_task, variant_of

FORMAT = "every-eval-ever"
# Converted logs can have a scorer or a method where the benchmark's name belongs.
NOT_A_BENCHMARK = re.compile(
    r"choice|match|includes|exact|answer|pattern|verify|f1|accuracy|generation|"
    r"model_graded.*|multiple_choice.*|language_modeling"
)
UNITS = {"proportion": "fraction", "percent": "percent", "percentage": "percent"}


def recognises(file: File) -> bool:
    return {"model_info", "evaluation_results"} <= file.keys or {
        "model_id",
        "sample_id",
        "evaluation",
    } <= file.first_record.keys()


def read(file: File, source: Source) -> None:
    if not file.keys:
        _read_instances(file, source)
        return
    readings = [reading for _, reading in _readings(file.document)]
    source.readings += [reading for reading in readings if reading.score is not None]
    if missing := len(readings) - len(source.readings):
        source.notes.append(f"{missing} scores below their metric's minimum (-1) are missing ones")


def _readings(record: dict[str, Any]) -> Iterator[tuple[dict[str, Any], Reading]]:
    model, results = record["model_info"], record["evaluation_results"]
    details = model.get("additional_details") or {}
    size = _float(details.get("params_billions") or details.get("size_billions_parameters"))
    datasets = [_dataset(record, result) for result in results]
    # A total is named after its data set or called overall. Its data set's other results are parts.
    totals = {
        dataset: re.sub(r"(?i)\W*\boverall\W*$", "", name) or dataset
        for dataset, name in zip(datasets, (r["evaluation_name"] for r in results), strict=True)
        if dataset
        and (name_key(name) == name_key(dataset) or re.search(r"(?i)\boverall\W*$", name))
    }
    shared = Counter(datasets)
    for dataset, result in zip(datasets, results, strict=True):
        name, config, score = (
            result["evaluation_name"],
            result["metric_config"],
            result["score_details"],
        )
        metric = _metric(config)
        if NOT_A_BENCHMARK.fullmatch(name) and dataset:
            names = split_task(dataset)
        elif dataset in totals and shared[dataset] > 1:
            total = totals[dataset]
            part = name.removeprefix(total).strip(" -_:()")
            names = {"benchmark": total, "part": None if is_average(part or "all") else part}
            metric = None if metric and re.search(r"/|\(| - ", metric) else metric
        else:
            names = {"is_rollup": is_average(name)} | split_task(totals.get(dataset, name))
        value, low, high = (
            _float(v) for v in (score["score"], config.get("min_score"), config.get("max_score"))
        )
        uncertainty = score.get("uncertainty") or {}
        lower = config.get("lower_is_better")
        bounds: dict[Any, str] = {(0, 1): "fraction", (0, 100): "percent"}
        yield (
            result,
            Reading(
                model=model["id"],
                **names,
                score=None if value == -1 and (low is None or low > -1) else value,
                variant=variant_of(details),
                params_b=size if size and size > 0 else None,
                metric=metric,
                unit=UNITS.get(config.get("metric_unit")) or bounds.get((low, high)),
                higher_is_better=None if lower is None else not lower,
                stderr=number((uncertainty.get("standard_error") or {}).get("value")),
                n_questions=uncertainty.get("num_samples"),
                run_at=_time(
                    result.get("evaluation_timestamp") or record.get("evaluation_timestamp")
                ),
            ),
        )


def _dataset(record: dict[str, Any], result: dict[str, Any]) -> str:
    about = result.get("source_data") or record.get("source_data")
    return about.get("dataset_name") or "" if isinstance(about, dict) else ""


def _metric(config: dict[str, Any]) -> str | None:
    """The metric's name. Older records only describe it, as in "F1 on NarrativeQA"."""
    described = (config.get("evaluation_description") or "").partition(" on ")[0]
    name = config.get("metric_id") or config.get("metric_name")
    name = name or (described if len(described.split()) < 4 else None)
    return metric_name(name.lower().replace("exact match", "exact_match")) if name else None


def _float(value: Any) -> float | None:
    with suppress(TypeError, ValueError):
        return float(value)
    return None


def _time(value: Any) -> float | None:
    with suppress(TypeError, ValueError):
        return _float(value) or datetime.fromisoformat(value).timestamp()
    return None


def _read_instances(file: File, source: Source) -> None:
    record = beside(file.path.with_name(f"{file.path.stem.removesuffix('_samples')}.json"))
    known = list(_readings(record)) if isinstance(record, dict) and "model_info" in record else []
    found: dict[tuple[str, str, Any], list[Response]] = {}
    for row in file.records():
        asked, verdict = row["input"], row["evaluation"]
        choices = [str(choice) for choice in asked.get("choices") or ()] or None
        answer = as_letter(asked.get("reference"), choices)
        subject = as_letter((row.get("metadata") or {}).get("subject"), None)
        question = Question(
            str(row["sample_id"]), text_of(asked.get("raw")), choices, answer, subject
        )
        extracted = [step.get("extracted_value") for step in row.get("answer_attribution") or ()]
        said = text_of(extracted[-1] if extracted else (row.get("output") or {}).get("raw"))
        score = response_score(verdict.get("score", verdict.get("is_correct")))
        key = (row["model_id"], row["evaluation_name"], row.get("evaluation_result_id"))
        found.setdefault(key, []).append((question, score, as_prediction(said, choices)))

    for (model, name, result_id), responses in found.items():
        field, wanted = (
            ("evaluation_result_id", result_id) if result_id else ("evaluation_name", name)
        )
        fits = [
            reading for result, reading in known if result.get(field) == wanted or len(known) == 1
        ]
        like = (
            fits[0]
            if fits
            else Reading(model=model, score=None, **split_task(name.rpartition("/")[2]))
        )
        if like.part:
            responses = [
                (replace(question, item_id=item_of(like.part, question.item_id)), score, said)
                for question, score, said in responses
            ]
        source.add_responses(like, responses)
