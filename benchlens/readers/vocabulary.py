"""What the names of metrics, tasks and model arguments mean, across tools."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from benchlens.names import model_key
from benchlens.readers.records import digest

SYNONYMS = {"accuracy": "acc", "em": "exact_match", "ppl": "perplexity"}
_SHARE = re.compile(
    r"\b(acc|accuracy|exact match|em|[pq]+em|maj|pass|avg|f1|mc1|mc2|match|math verify|"
    r"recall|precision|win rate|equiv|pct)\b"
)
_LOWER = re.compile(
    r"\b(ppl|perplexity|loss|nll|bpb|bpc|bits per (byte|char\w*)|wer|cer|ter|ece|brier|mae|r?mse|"
    r"fid|toxicity|likelihood diff\w*|edit distance|calibration error|"
    r"(error|hallucination|attack success|failure) rate|(top \d+|test|word) error)\b"
)
# A name that ends so is a task, whatever it is about: "Cost Reasoning", "Toxicity Detection".
_TASK = re.compile(
    r".+ (reasoning|understanding|qa|\w*bench|benchmark|\w*eval|prediction|estimation|detection|"
    r"classification|comparison|recognition|retrieval|extraction|following|repair|queens|"
    r"arithmetic|math|puzzles?|quiz|exam)"
)
# The only arguments that are ever stored. Others can hold keys and tokens.
VARIANT_ARGUMENTS = {
    "dtype": "precision",
    "torch_dtype": "precision",
    "precision": "precision",
    "pretrained": "base",
    "agent_scaffold": "scaffold",
} | {
    name: name
    for name in (
        *("add_bos_token", "load_in_4bit", "load_in_8bit", "quantization", "quantized", "gptq"),
        *("autogptq", "gptqmodel", "bnb_4bit_quant_type", "kv_cache_dtype", "gguf_file"),
        *("subfolder", "lora_local_path", "enable_thinking", "reasoning_effort"),
        *("reasoning_tokens", "effort"),
    )
}
TASK_ARGUMENTS = frozenset(
    ("cot", "dataset", "language", "level", "mode", "split", "subject", "subjects", "subset")
)
_SECRET = re.compile(r"(?i)key|token$|secret|passw|credential|auth|url")
PRECISIONS = {"bf16": "bfloat16", "fp16": "float16", "half": "float16", "fp32": "float32"}

MMLU_SUBJECTS = frozenset(
    """abstract_algebra anatomy astronomy business_ethics clinical_knowledge college_biology
    college_chemistry college_computer_science college_mathematics college_medicine college_physics
    computer_security conceptual_physics econometrics electrical_engineering elementary_mathematics
    formal_logic global_facts high_school_biology high_school_chemistry high_school_computer_science
    high_school_european_history high_school_geography high_school_government_and_politics
    high_school_macroeconomics high_school_mathematics high_school_microeconomics
    high_school_physics high_school_psychology high_school_statistics high_school_us_history
    high_school_world_history human_aging human_sexuality international_law jurisprudence
    logical_fallacies machine_learning management marketing medical_genetics miscellaneous
    moral_disputes moral_scenarios nutrition philosophy prehistory professional_accounting
    professional_law professional_medicine professional_psychology public_relations
    security_studies sociology us_foreign_policy virology world_religions""".split()  # noqa: SIM905
)
_CATEGORY = re.compile(
    r"((c?mmlu|ceval|c eval)( test)? )?"
    r"(stem|humanities|social sciences?|others?|hard|china specific|weighted)"
)
_EXAM = re.compile(r"(?i)(c?mmlu|c-?eval)[\W_]+(.+?)\)?")
# Harness tasks that are one benchmark's subjects, though no file gives their total.
_FAMILY = re.compile(
    r"(hendrycksTest|lukaemon_mmlu|cmmlu|ceval-valid|ceval-test|ceval|blimp|crows_pairs_english|"
    r"crows_pairs_french|hendrycks_math|minerva_math|GaokaoBench|leaderboard_bbh|leaderboard_gpqa|"
    r"leaderboard_musr|leaderboard_math|bbh_(?:cot_)?(?:few|zero)shot|bbh(?=-)|"
    r"math(?=_(?:algebra|counting_and_prob|geometry|intermediate_algebra|num_theory|prealgebra|"
    r"precalc)$))[-_](?!(?:valid|test|hard|gen|ppl|math500)$)(.+)"
)
_SHORT = {"hendrycksTest": "mmlu", "lukaemon_mmlu": "mmlu"}


@lru_cache(maxsize=2**16)
def words(name: str) -> str:
    """`name` in lower case, with single spaces in place of punctuation."""
    return " ".join(re.findall(r"[^\W_]+", model_key(name)))


def metric_name(metric: str, method: str | None = None) -> str:
    """One spelling for a metric, followed by the filter or scorer that it was taken with."""
    name = SYNONYMS.get(words(metric), model_key(metric))
    return f"{name},{method}" if method and method != "none" else name


def share_unit(metric: str, unit: str = "fraction") -> str | None:
    """`unit`, which is how the tool writes shares, if `metric` is one."""
    return unit if _SHARE.search(words(metric.partition(",")[0])) else None


def is_task(name: str) -> bool:
    return _TASK.fullmatch(words(name)) is not None


def is_lower_better(name: str) -> bool:
    return _LOWER.search(words(name)) is not None and not is_task(name)


def is_category(part: str) -> bool:
    """Whether a part of an exam is a mean over its subjects."""
    return _CATEGORY.fullmatch(words(part)) is not None


def split_task(task: str, from_harness: bool = True) -> dict[str, Any]:
    """The fields of a reading that say which benchmark, and which part of it, a name means."""
    exam = _EXAM.fullmatch(task)
    if exam and (is_category(exam[2]) or words(exam[2]).replace(" ", "_") in MMLU_SUBJECTS):
        total, part = exam.groups()
    elif (from_harness or task.startswith(tuple(_SHORT))) and (family := _FAMILY.fullmatch(task)):
        total, part = _SHORT.get(family[1], family[1]), family[2]
    else:
        return {"benchmark": task}
    return {"benchmark": total, "part": part, "task": task, "is_rollup": is_category(part)}


def variant_of(arguments: Mapping[str, Any]) -> dict[str, str]:
    """Those of a model's arguments that can change its answers and are safe to keep."""
    variant = {}
    for name, value in arguments.items():
        text = str(value).strip().removeprefix("torch.")
        is_default = text.lower() in ("", "none", "auto") or (
            text.lower() == "false" and name not in ("add_bos_token", "enable_thinking")
        )
        if name in VARIANT_ARGUMENTS and not is_default and isinstance(value, str | int | float):
            key = VARIANT_ARGUMENTS[name]
            plain = key == "precision" or text.lower() in ("true", "false")
            variant[key] = PRECISIONS.get(text.lower(), text.lower()) if plain else no_login(text)
    return variant


def model_name(name: Any, revision: Any = None) -> str:
    """A model's name, followed by its revision unless that is the default one."""
    is_default = str(revision).lower() in ("none", "", "main")
    return no_login(str(name).strip()) + ("" if is_default else f"@{revision}")


def no_login(text: str) -> str:
    """`text` without the credentials and query that it has if it is an address."""
    return re.sub(r"(?<=://)[^/]*@|\?.*", "", text) if "://" in text else text


def setting_of(arguments: Mapping[str, Any]) -> str | None:
    """A label for a task's arguments. Those outside the allow-list show as a checksum only."""
    given = {k: v for k, v in sorted(arguments.items()) if v is not None and not _SECRET.search(k)}
    plain = [
        f"{name}={value}"
        for name, value in given.items()
        if name in TASK_ARGUMENTS and isinstance(value, str | int | float)
    ]
    if len(plain) < len(given):
        plain.append(f"arguments {digest(given)[:6]}")
    return ", ".join(plain) or None
