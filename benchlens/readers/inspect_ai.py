"""Inspect logs, as one JSON object or as an .eval archive."""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import zstandard
from msgspec.structs import replace

from benchlens.readers.documents import text_of
from benchlens.readers.files import BrokenFileError, File, SkippedError, parse_json
from benchlens.readers.records import (
    Question,
    Reading,
    Response,
    Source,
    as_letter,
    as_prediction,
    number,
    response_score,
)
from benchlens.readers.vocabulary import (
    metric_name,
    model_name,
    setting_of,
    share_unit,
    variant_of,
)

FORMAT = "inspect"
ZSTANDARD = 93  # ZIP's number for the method, which zipfile reads only from Python 3.14
START = "_journal/start.json"
VALUES = {"C": 1.0, "I": 0.0, "P": 0.5, "N": 0.0, "yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
SPREADS = ("stderr", "bootstrap_stderr", "bootstrap_std", "std", "var")


def recognises(file: File) -> bool:
    if file.path.name in ("logs.json", "listing.json", "eval-set.json") and _is_index(file):
        raise SkippedError("it is an index of Inspect logs")
    return bool(file.members.keys() & {"header.json", START}) or {"eval", "status"} <= file.keys


def _is_index(file: File) -> bool:
    return "eval_set_id" in file.keys or any(key.endswith((".eval", ".json")) for key in file.keys)


def read(file: File, source: Source) -> None:
    if file.members:
        file.check_unpacked_size()
        log = next(_members(file, "header.json" if "header.json" in file.members else START))
        log["reductions"] = next(_members(file, "reductions.json"), None)
        samples = _members(file, "samples/")
    else:
        log, samples = file.document, iter(file.document.get("samples") or ())
    responses, failed = _responses(samples, source)
    like = _identity(log, failed)
    results = log.get("results") or {}
    if log.get("status") != "success":
        source.notes.append(f"the run's status is {log.get('status', 'started')}")

    for entry in results.get("scores") or ():
        name, reducer, metrics = entry["name"], entry.get("reducer") or "mean", entry["metrics"]
        method = name if reducer == "mean" else f"{name}/{reducer}"
        stderr = number((metrics.get("stderr") or {}).get("value"))
        for place, metric in enumerate(key for key in metrics if key not in SPREADS):
            source.readings.append(
                replace(
                    like,
                    metric=metric_name(metric, method),
                    unit=share_unit(metric),
                    score=number(metrics[metric].get("value")),
                    stderr=None if place else stderr,
                    n_questions=entry.get("scored_samples") or like.n_questions,
                )
            )
        if mean := next((metric for metric in metrics if metric in ("accuracy", "mean")), None):
            rows = responses.get(name, [])
            rows = rows if reducer == "mean" else _reduced(log, entry, rows)
            source.add_responses(replace(like, metric=metric_name(mean, method)), rows)
    if not results.get("scores"):
        for name, rows in responses.items():
            source.add_responses(replace(like, metric=metric_name("accuracy", name)), rows)
    if not source.readings:
        source.notes.insert(0, "the log has no scores")


def _identity(log: dict[str, Any], failed: int) -> Reading:
    spec, results = log["eval"], log.get("results") or {}
    epochs = (spec.get("config") or {}).get("epochs") or 1
    total, completed = results.get("total_samples"), results.get("completed_samples")
    is_whole = log.get("status") == "success"
    if is_whole and total and completed is not None:
        failed = failed or (total - completed) // epochs
    size = (spec.get("dataset") or {}).get("samples")
    arguments = dict(spec.get("task_args") or {})
    shots = arguments.pop("fewshot") if isinstance(arguments.get("fewshot"), int) else None
    model_arguments = spec.get("model_args") or {}
    return Reading(
        model=model_name(spec["model"], model_arguments.get("revision")),
        benchmark=spec["task"].removeprefix("inspect_evals/"),
        score=None,
        variant=variant_of(model_arguments | (spec.get("model_generate_config") or {})),
        shots=None if shots is None else int(shots),
        setting=setting_of(arguments) or "",
        version=str(spec.get("task_version", 0)),
        n_questions=(total // epochs - failed if is_whole else (completed or 0) // epochs) or None
        if total
        else None,
        n_errors=failed,
        is_limited=not is_whole or bool(total and size and total // epochs < size),
        run_at=datetime.fromisoformat(spec["created"]).timestamp() if "created" in spec else None,
    )


def _responses(samples: Any, source: Source) -> tuple[dict[str, list[Response]], int]:
    """Each scorer's responses over all epochs, and how many questions only gave errors."""
    found: dict[str, list[Response]] = {}
    errors, scored, odd = set(), set(), set()
    for sample in samples:
        text, choices = text_of(sample.get("input")), sample.get("choices")
        if text and text.startswith("attachment://"):
            text = (sample.get("attachments") or {}).get(text.removeprefix("attachment://"))
        choices = [str(choice) for choice in choices] if choices else None
        about = sample.get("metadata") or {}
        subject, category = (as_letter(about.get(key), None) for key in ("subject", "category"))
        answer = as_letter(sample.get("target"), choices)
        question = Question(str(sample["id"]), text, choices, answer, subject, category)
        if sample.get("error"):
            errors.add(question.item_id)
        for scorer, score in (sample.get("scores") or {}).items():
            value = score["value"]
            for name, part in value.items() if isinstance(value, dict) else [(scorer, value)]:
                share = _value(part)
                if share is not None:
                    scored.add(question.item_id)
                elif isinstance(part, str):
                    odd.add(part[:20])
                said = as_prediction(score.get("answer"), choices)
                found.setdefault(name, []).append((question, share, said))
    if odd:
        source.notes.append(f"scores that are not numbers are left out: {sorted(odd)[:5]}")
    return found, len(errors - scored)


def _value(value: Any) -> float | None:
    if isinstance(value, str):
        try:
            value = (
                VALUES.get(value, VALUES.get(value.lower())) if value.isalpha() else float(value)
            )
        except ValueError:
            return None
    return response_score(value)


def _reduced(log: dict[str, Any], entry: dict[str, Any], rows: list[Response]) -> list[Response]:
    """The responses as the log's own reducer made one of each question's epochs."""
    questions = {question.item_id: question for question, _, _ in rows}
    return [
        (questions[str(sample["sample_id"])], _value(sample["value"]), None)
        for reduction in log.get("reductions") or ()
        if (reduction["scorer"], reduction.get("reducer")) == (entry["name"], entry["reducer"])
        for sample in reduction["samples"]
        if str(sample["sample_id"]) in questions
    ]


def _members(file: File, prefix: str) -> Iterator[Any]:
    with file.path.open("rb") as raw, zipfile.ZipFile(raw) as archive:
        for name, member in file.members.items():
            if not name.startswith(prefix) or member.is_dir():
                continue
            try:
                if member.compress_type != ZSTANDARD:
                    content = archive.open(member).read(member.file_size)
                else:
                    raw.seek(member.header_offset + 26)
                    raw.seek(sum(struct.unpack("<HH", raw.read(4))), 1)
                    frames = zstandard.ZstdDecompressor().stream_reader(
                        raw.read(member.compress_size), read_across_frames=True
                    )
                    content = frames.read(member.file_size)
                    if zlib.crc32(content) != member.CRC:
                        raise zipfile.BadZipFile("wrong checksum")
            except (
                zstandard.ZstdError,
                zipfile.BadZipFile,
                zlib.error,
                EOFError,
                OSError,
                RuntimeError,
            ) as error:
                raise BrokenFileError(file.path, f"is damaged ({error})", name) from None
            yield parse_json(content, file.path / name)
