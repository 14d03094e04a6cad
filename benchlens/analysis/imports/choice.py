"""Within one benchmark: choose the metric, the scale, and one reading for each model and part."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from benchlens.analysis.imports.entries import Entry, Finding, Status, grouped, listing
from benchlens.readers.vocabulary import is_lower_better, metric_name

SCALE_GAP = 10  # beside scores above this, those up to 1 may be fractions
ROUNDING = 0.0051  # two readings of a share that differ by less were rounded differently


def choose_metric(entries: Sequence[Entry], told: Mapping[str, Any]) -> Iterator[Finding]:
    """The user's metric, else the one that most models have, then accuracy, then the first."""
    benchmark = entries[0].benchmark
    by_metric = grouped((entry for entry in entries if entry.metric), lambda e: e.metric or "")
    chosen: list[str] = []
    for wanted in told["metric"].split("|") if told.get("metric") else ():
        name = metric_name(*wanted.split(",", 1))
        fits = [m for m in by_metric if name == m] or [m for m in by_metric if name in m.split(",")]
        chosen += fits[:1]
        if not fits:
            detail = (
                f"it has no metric {wanted!r}, only {listing(by_metric, 10) or 'a plain score'}"
            )
            yield Finding("unknown_metric", benchmark, None, detail)
    if by_metric and not chosen:

        def merit(metric: str) -> tuple[int, ...]:
            n_models = len({entry.model for entry in by_metric[metric]})
            is_accuracy = metric.partition(",")[0] == "acc"
            return (
                "stderr" not in metric,
                n_models,
                is_accuracy,
                "strict" in metric,
                metric != "raw",
            )

        chosen = [max(by_metric, key=merit)]

    for entry in entries:
        if entry.metric and entry.metric not in chosen:
            entry.status = Status.OTHER_METRIC
    kept = [entry for entry in entries if not entry.status]
    metric = "|".join(chosen) or None
    if lacking := sorted({e.model for e in entries} - {e.model for e in kept}):
        detail = f"no {metric} for {listing(lacking)}, which are left out; see --metric"
        yield Finding("other_metric", benchmark, None, detail)

    stated = {entry.higher_is_better for entry in kept} - {None}
    if len(stated) > 1:
        yield Finding("direction", benchmark, None, "files disagree on whether higher is better")
    is_higher = (
        stated.pop()
        if len(stated) == 1
        else not is_lower_better(
            f"{metric or ''} {entries[0].written_benchmark if metric in (None, 'score') else ''}"
        )
    )
    for entry in kept:
        entry.metric = metric
        entry.higher_is_better = (
            is_higher if told.get("higher_is_better") is None else told["higher_is_better"]
        )


def set_scale(
    entries: Sequence[Entry], told: Mapping[str, Any], small_files: set[tuple[int, int]]
) -> Iterator[Finding]:
    """Put shares on 0-100. `small_files` are those whose typical score is at most 1."""
    finite = [entry for entry in entries if entry.score is not None and math.isfinite(entry.score)]
    # A task can write out of 100 what its tool usually writes as a fraction.
    doubted = {e.format for e in finite if e.unit == "fraction" and e.score > 1 + 1e-9}  # type: ignore[operator]
    sampled = {entry.model: entry.score for entry in finite if entry.question_set}
    for entry in entries:
        if entry.format in doubted and not entry.question_set:
            entry.unit = None
        entry.unit = entry.unit or told.get("scale")

    files = grouped((e for e in finite if not e.unit), lambda e: (e.import_id, e.file))
    is_share = any(entry.unit for entry in entries)
    values = {key: [entry.score or 0 for entry in same] for key, same in files.items()}
    has_larger = is_share or any(statistics.median(own) > SCALE_GAP for own in values.values())
    for key, same in files.items():
        # A loss, or a log's metric that is no share, can well lie on both sides of 1.
        could_be_share = is_share or (same[0].format == "table" and same[0].higher_is_better)
        if not (has_larger and could_be_share and key in small_files and max(values[key]) <= 1):
            continue
        # Beside scores out of 100, 0.7 could be 70% or 0.7%, unless the responses tell.
        pairs = [(e.score or 0, sampled[e.model] or 0) for e in same if e.model in sampled]
        if pairs:
            is_fraction = sum(abs(own - mean) - abs(own / 100 - mean) for own, mean in pairs) <= 0
            for entry in same:
                entry.unit = "fraction" if is_fraction else "percent"
        elif max(values[key]) > 0:
            for entry in same:
                entry.status = Status.UNKNOWN_SCALE
            detail = (
                f"{same[0].source} has scores up to 1 beside others out of 100, and is left out; "
                "import it again with --scale fraction or --scale percent"
            )
            yield Finding("mixed_scales", same[0].benchmark, None, detail)
    is_share = is_share and all(-1 <= value <= 100 for own in values.values() for value in own)
    for entry in entries:
        entry.is_share = is_share


def choose_readings(
    entries: list[Entry], split_runs: Mapping[Any, set[str]], gap: float
) -> tuple[Entry, list[Entry], list[Finding]]:
    """Of one model's readings of one part: the score, and those whose responses are used."""
    if len(entries) == 1:
        entries[0].has_responses = entries[0].question_set is not None
        return entries[0], [], []
    best, *others = sorted(entries, key=_merit, reverse=True)
    sampled = [entry for entry in (best, *others) if entry.question_set]
    used = _shards(sampled, split_runs)
    for entry in used:
        entry.has_responses = True
    for entry in others:
        first = sampled[0] if entry.question_set else best
        is_same = abs((entry.value or 0) - (first.value or 0)) <= (
            ROUNDING if entry.is_share else 0
        )
        status = Status.REPEATED if is_same else Status.SUPERSEDED
        entry.status = unusable(entry) or (Status.SAMPLES if entry.has_responses else status)

    findings = []
    if used and not best.question_set:
        count = sum(entry.n_questions or 0 for entry in used)
        mean = sum((entry.value or 0) * (entry.n_questions or 0) for entry in used) / count
        score = best.value or 0
        allowed = max(gap, 0.5 * (score == round(score)) * (best.format == "table"))
        if count != (best.n_questions or count) or not abs(mean - score) <= allowed:
            of = f" over {best.n_questions}" if best.n_questions else ""
            detail = f"{count} samples give {mean:.1f}; the reported {score:.1f}{of} is used"
            where = f"{best.part}: " if best.part else ""
            findings.append(Finding("samples_disagree", best.benchmark, best.model, where + detail))
    return best, used if best.question_set and len(used) > 1 else [], findings


def unusable(entry: Entry) -> Status | None:
    if entry.value is None or math.isnan(entry.value):
        return Status.NOT_A_NUMBER
    return Status.INFINITE if math.isinf(entry.value) else None


def _merit(entry: Entry) -> tuple[Any, ...]:
    """The rule for conflicts: whole, reported, more questions, newer, and first in its file."""
    is_cut = entry.is_limited or (entry.question_set and entry.format == "table")
    return (
        not unusable(entry),
        not entry.is_limited,
        not entry.question_set,
        (entry.n_questions or 0) if is_cut else math.inf,
        entry.run_at or entry.imported_at,
        entry.import_id,
        -(entry.reading or 0),
    )


def _shards(sampled: list[Entry], split_runs: Mapping[Any, set[str]]) -> list[Entry]:
    """The best of the readings with responses, and any that go on where it stops."""
    used = sampled[:1]
    seen = set(split_runs.get((used[0].import_id, used[0].reading), ())) if used else set()
    for entry in sampled[1:] if seen else ():
        ids = split_runs.get((entry.import_id, entry.reading))
        if ids and seen.isdisjoint(ids):
            used.append(entry)
            seen |= ids
    return used
