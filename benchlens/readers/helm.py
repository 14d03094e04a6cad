"""HELM's run folders. The scores are in stats.json and per_instance_stats.json."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace

from benchlens.readers.files import BrokenFileError, File, SkippedError, beside
from benchlens.readers.records import (
    Question,
    Reading,
    Response,
    Source,
    as_prediction,
    item_of,
    letter,
    number,
    response_score,
)
from benchlens.readers.vocabulary import metric_name, setting_of, share_unit

FORMAT = "helm"
# A run folder does not name its main metric. The first of these that a run has is the one that
# HELM's own schemas choose for the usual scenarios; the other statistics are bookkeeping.
METRICS = (
    *("chain_of_thought_correctness", "ifeval_strict_accuracy", "omni_math_accuracy"),
    *("wildbench_score_rescaled", "math_equiv_chain_of_thought", "math_equiv"),
    *("final_number_exact_match", "exact_match_indicator", "f1_set_match", "pass", "test_avg"),
    *("RR@10", "NDCG@10", "f1_score", "rouge_2", "bleu_4", "quasi_exact_match", "exact_match"),
    *("classification_macro_f1", "rouge_l"),
)
MAIN_METRIC = {"summarization": "rouge_2", "wmt": "bleu_4", "msmarco_trec": "NDCG@10"}
PART_ARGUMENTS = ("subject", "subset", "language_pair", "phenomenon", "demographic", "domain")


def recognises(file: File) -> bool:
    if not file.is_json:
        return False
    if (file.path.parent / "run_spec.json").is_file() and file.path.name not in (
        "stats.json",
        "per_instance_stats.json",
    ):
        raise SkippedError("it is read with the statistics of its HELM run")
    first = file.first_record
    return {"instance_id", "stats"} <= first.keys() or (
        isinstance(first.get("name"), dict) and "count" in first
    )


def read(file: File, source: Source) -> None:
    folder = file.path.parent
    spec = beside(folder / "run_spec.json")
    if spec is None:
        raise BrokenFileError(file.path, "the run_spec.json that names its model is not beside it")
    rows = list(file.records())
    by_instance = "instance_id" in rows[0]
    totals = rows if not by_instance else beside(folder / "stats.json")
    stats = _plain(totals or [stat for row in rows for stat in row["stats"]])
    split = "test" if any(key[1] == "test" for key in stats) else "valid"
    like = _identity(spec, stats, split)
    metrics = [name for name in _ordered(spec, like.benchmark) if (name, split) in stats]

    if not by_instance:
        for metric in metrics:
            unit = "fraction" if metric == "chain_of_thought_correctness" else share_unit(metric)
            score = number(stats[metric, split])
            source.readings.append(
                replace(like, metric=metric_name(metric), unit=unit, score=score)
            )
        return
    questions, answers = _instances(folder, like.part)
    found: dict[str, list[Response]] = {metric: [] for metric in metrics}
    for row in rows:
        key, own = row["instance_id"], _plain(row["stats"])
        question = questions.get(key) or Question(item_of(like.part, key))
        for metric in () if row.get("perturbation") else metrics:
            found[metric].append(
                (question, response_score(own.get((metric, split))), answers.get(key))
            )
    for metric, responses in found.items():
        source.add_responses(replace(like, metric=metric_name(metric)), responses)


def _plain(stats: list[dict[str, Any]]) -> dict[tuple[str, str], float]:
    """The means of the statistics on unperturbed questions, by name and split."""
    return {
        (stat["name"]["name"], stat["name"].get("split")): stat["mean"]
        for stat in stats
        if "mean" in stat
        and not stat["name"].get("perturbation")
        and not stat["name"].get("sub_split")
    }


def _ordered(spec: dict[str, Any], benchmark: str) -> list[str]:
    method = spec["adapter_spec"]["method"]
    first = [metric for start, metric in MAIN_METRIC.items() if benchmark.startswith(start)]
    if method == "language_modeling":
        return ["bits_per_byte", "perplexity"]
    if method.startswith("multiple_choice") and "chain" not in method:
        first = ["exact_match"]
    return list(dict.fromkeys([*first, *METRICS]))


def _identity(spec: dict[str, Any], stats: dict[tuple[str, str], float], split: str) -> Reading:
    adapter, arguments = spec["adapter_spec"], dict(spec["scenario_spec"].get("args") or {})
    parts = [str(arguments.pop(name)) for name in PART_ARGUMENTS if name in arguments]
    asked = sum(count for (name, _), count in stats.items() if name == "num_instances")
    ceiling, used = adapter.get("max_train_instances"), stats.get(("num_train_instances", split))
    count = stats.get(("num_instances", split))
    return Reading(
        model=adapter["model"],
        benchmark=(spec.get("groups") or [spec["name"].partition(":")[0]])[0],
        part="/".join(part for part in parts if part != "all") or None,
        score=None,
        shots=0 if used == 0 else ceiling,
        setting=", ".join(filter(None, (adapter["method"], split, setting_of(arguments)))),
        # A short context window cuts the examples of one model and not of another.
        version=f"{used:.1f} shots used" if used else None,
        n_questions=None if count is None else round(count),
        is_limited=asked >= (adapter.get("max_eval_instances") or float("inf")),
    )


def _instances(folder: Path, part: str | None) -> tuple[dict[str, Question], dict[str, Any]]:
    """Each instance's question, and the model's answer to it."""
    states = (beside(folder / "scenario_state.json") or {}).get("request_states") or []
    states = [state for state in states if not state["instance"].get("perturbation")]
    questions = {}
    for instance in beside(folder / "instances.json") or [state["instance"] for state in states]:
        if not instance.get("perturbation"):
            references = instance.get("references") or []
            texts = [reference["output"]["text"] for reference in references]
            right = [n for n, reference in enumerate(references) if "correct" in reference["tags"]]
            choices = texts if len(right) < len(texts) else None
            answer = (letter(right[0]) if choices else texts[right[0]]) if right else None
            key = instance["id"]
            questions[key] = Question(
                item_of(part, key), instance["input"]["text"], choices, answer
            )

    said = {
        row["instance_id"]: row.get("mapped_output") or row.get("predicted_text")
        for row in beside(folder / "display_predictions.json") or ()
        if not row.get("perturbation")
    }
    for state in states:
        completions = (state.get("result") or {}).get("completions")
        if completions and state.get("reference_index") is None:
            text = completions[0]["text"].strip()
            said[state["instance"]["id"]] = (state.get("output_mapping") or {}).get(text, text)
    return questions, {
        key: as_prediction(text, questions[key].choices)
        for key, text in said.items()
        if key in questions
    }
