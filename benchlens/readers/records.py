"""The three tables that every reader yields: scores, questions and responses."""

import hashlib
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_uppercase
from typing import Annotated, Any

import msgspec
import polars as pl

RESPONSE_COLUMNS = {
    "reading": pl.Int32,
    "item_id": pl.String,
    "score": pl.Float64,
    "prediction": pl.String,
}
MAX_PREDICTION = 500  # characters of a free-text answer that are kept
Count = Annotated[int, msgspec.Meta(gt=-(2**31), lt=2**31)]


class Reading(msgspec.Struct, kw_only=True, gc=False):
    """One number that one file gives for one model on one test, with all that identifies it."""

    model: str
    benchmark: str
    score: float | None
    # A subject of the benchmark, and the name that the file has for that subject.
    part: str | None = None
    task: str | None = None
    # A mean over other readings, such as a category of subjects. It never counts.
    is_rollup: bool = False
    # What makes another model under the same name, such as its precision.
    variant: dict[str, str] = {}
    params_b: float | None = None
    family: str | None = None
    model_type: str | None = None
    metric: str | None = None
    unit: str | None = None  # "fraction" or "percent", where the tool and metric tell
    higher_is_better: bool | None = None
    stderr: float | None = None
    # Other shots or another setting make another test. Another version is only pointed out.
    shots: Count | None = None
    setting: str | None = None
    version: str | None = None
    n_questions: Count | None = None
    n_errors: Count | None = None
    is_limited: bool | None = None  # whether the run was told to leave questions out
    run_at: float | None = None  # seconds since 1970
    # Set when the score is the mean of this reading's responses: which questions were put.
    question_set: str | None = None


class Question(msgspec.Struct, gc=False):
    item_id: str
    question: str | None = None
    choices: list[str] | None = None
    answer: str | None = None
    subject: str | None = None
    category: str | None = None


QUESTION_COLUMNS: dict[str, Any] = dict.fromkeys(Question.__struct_fields__, pl.String) | {
    "choices": pl.List(pl.String)
}


def questions_frame(questions: Sequence[Question]) -> pl.DataFrame:
    # JSON is by far the fastest way between lists in Python and lists in Polars.
    lines = msgspec.json.Encoder().encode_lines(questions)
    return (
        pl.read_ndjson(lines, schema=QUESTION_COLUMNS)
        if lines
        else pl.DataFrame(schema=QUESTION_COLUMNS)
    )


def questions_of(frame: pl.DataFrame) -> list[Question]:
    lines = frame.select(list(QUESTION_COLUMNS)).write_ndjson()
    return msgspec.json.Decoder(Question).decode_lines(lines)


Response = tuple[Question, float | None, str | None]


@dataclass
class Source:
    """What one file holds. Responses point at their reading by its place in `readings`."""

    path: Path
    format: str
    readings: list[Reading] = field(default_factory=list)
    question_sets: dict[str, list[Question]] = field(default_factory=dict)
    # For a table of questions: each benchmark, with the name of its set.
    listed: dict[str, str] = field(default_factory=dict)
    responses: list[pl.DataFrame | pl.LazyFrame] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    checksum: str | None = None  # of the file's bytes, for tables

    def add_questions(self, questions: Iterable[Question]) -> str:
        """Keep a set of questions, and return the name that its content gives it."""
        ordered = sorted(questions, key=lambda question: question.item_id)
        name = digest(ordered)
        self.question_sets[name] = ordered
        return name

    def add_responses(self, like: Reading, responses: Sequence[Response]) -> None:
        """Keep one run's responses under one metric, with their mean as a reading."""
        scored = [row for row in responses if row[1] is not None]
        if not scored:
            return
        questions, scores, predictions = zip(*scored, strict=True)
        ids = [question.item_id for question in questions]
        if len(set(ids)) < len(ids):
            self.add_responses(like, _mean_of_repeats(scored))
            return
        if not 0 <= min(scores) <= max(scores) <= 1:
            self.notes.append(f"per-question {like.metric} is not between 0 and 1, so is not kept")
            return
        rows = [[len(self.readings)] * len(ids), ids, scores, predictions]
        self.responses.append(pl.DataFrame(rows, schema=RESPONSE_COLUMNS, orient="col"))
        self.readings.append(
            msgspec.structs.replace(
                like,
                score=math.fsum(scores) / len(ids),
                unit="fraction",
                stderr=None,
                n_questions=len(ids),
                is_limited=len(ids) < (like.n_questions or 0) or like.is_limited,
                question_set=self.add_questions(questions),
            )
        )


def _mean_of_repeats(responses: Sequence[Response]) -> list[Response]:
    repeats: dict[str, list[Any]] = {}
    for row in responses:
        repeats.setdefault(row[0].item_id, []).append(row)
    return [
        (
            rows[0][0],
            math.fsum(score for _, score, _ in rows) / len(rows),
            rows[0][2] if len({prediction for *_, prediction in rows}) == 1 else None,
        )
        for rows in repeats.values()
    ]


@dataclass(frozen=True)
class Options:
    """What the user says where a file does not."""

    model: str | None = None
    benchmark: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # a header, and its role
    rows: str | None = None
    kind: str | None = None
    scale: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8-sig"


def digest(content: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(content, order="deterministic")).hexdigest()[:24]


def number(value: Any) -> float | None:
    """A log's value as a number; None for "N/A", a list and the like."""
    return float(value) if isinstance(value, int | float) else None


def response_score(value: Any) -> float | None:
    """A question's score; None if it has none."""
    return float(value) if isinstance(value, int | float) and value == value else None


def letter(place: int) -> str | None:
    return ascii_uppercase[place] if 0 <= place < len(ascii_uppercase) else None


def as_letter(answer: Any, choices: Sequence[str] | None) -> str | None:
    """The letter of the choice that `answer` names, else the answer's own text."""
    if answer is None:
        return None
    text = "; ".join(map(str, answer)) if isinstance(answer, list) else str(answer).strip()
    if choices:
        bare = text.strip("().")
        if len(bare) == 1 and bare in ascii_uppercase[: len(choices)]:
            return bare
        if choices.count(text) == 1:
            return letter(choices.index(text))
    return text or None


def as_prediction(answer: Any, choices: Sequence[str] | None = None) -> str | None:
    """A model's answer as it is stored."""
    text = as_letter(answer, choices)
    return text and text[:MAX_PREDICTION]


def item_of(part: str | None, key: Any) -> str:
    """A question's id within its benchmark, where each part numbers its own."""
    return f"{part}/{key}" if part else str(key)
