"""Tell from a header what a column holds."""

import re
from collections.abc import Iterable
from typing import Any

from benchlens.readers.vocabulary import metric_name, split_task, words

# The headers of each role, as `words` spells them and the surest first.
SPELLINGS = {
    "model": "model, models, model name, modelname, model id, llm, system, fullname, 模型",
    "benchmark": "benchmark, benchmarks, benchmark name, benchmark id, task, tasks, task name, "
    "dataset, datasets, dataset name, eval, eval name, evaluation, test, groups, 数据集",
    "item_id": "item id, itemid, question id, questionid, qid, sample id, instance id, doc id, "
    "example id, problem id, task id, item",
    "score": "score, value, result, correct, is correct, resolved, passed, 分数",
    "prediction": "prediction, pred, predicted, model answer, response",
    "question": "question, question text, problem, prompt, input, query, text",
    "choices": "choices, options",
    "answer": "answer, answer key, answerkey, correct answer, key, gold, target, label",
    "subject": "subject, subtask, subset, part",
    "category": "category",
    "params_b": "params b, params, parameters, parameters b, size, size b, model size, "
    "model size b, param, n params, num params, num parameters, parameter count, params m, "
    "parameters m, size m, params billions, parameters billions, total params, total params b",
    "family": "family, model family",
    "model_type": "model type, type",
    "metric": "metric, metric name",
    "filter": "filter",
    "shots": "shots, shot, n shot, n shots, nshot, num fewshot, fewshot, few shot, num shots",
    "split": "split",
    "revision": "revision, checkpoint, step, steps",
    "precision": "precision, dtype, quantization, quantisation, quant",
    "adapter": "adapter, peft, lora",
    "commit": "model sha, sha, commit",
    "stderr": "stderr, standard error, std err, se",
    "n_questions": "n questions, n items, n samples, num samples, num questions, n total, n",
    "higher_is_better": "higher is better",
    "date": "date, run date, eval date, submission date, timestamp",
}
ROLES = (*SPELLINGS, "scores", "ignore")
_ROLE = {
    name: (role, place)
    for role, names in SPELLINGS.items()
    for place, name in enumerate(names.split(", "))
}

_NOT_A_SCORE = re.compile(
    r"(.* )?(rank|ranking|ranks|date|year|month|likes|downloads|votes|stars|flops?|tokens|params|"
    r"parameters|size|length|cost|price|latency|throughput|speed|stderr|std|stdev|stddev|sd|se|ci|"
    r"standard error|std err|std dev|variance|cutoff|runtime|duration|vram)"
    r"( (b|m|k|t|s|ms|gb|kg|usd|ub|words|tokens|chars|1e\d+|low|high|lower|upper|per .*|in .*))*"
    r"|(n|num|number of|cost|price|rank|ci|co2|co₂|released?|unnamed|latency|tokens)( .*)?"
    r"|(context|ctx)( window| len)?( k| tokens)?|no|nr|index|idx|position|place|seed|run|epochs?|"
    r"version|layers|count|samples|wins|losses|ties|draws|time|time s|hub|compute|temperature|"
    r"((run|model|row|job|source) )?id|(peak )?memory( gb)?|gpus?|lr|"
    r"learning rate|updated|created|tok s|排名|序号"
)
_MEAN = r"(average|avg|mean|overall|total|sum|median|aggregate|composite|all|平均分?|总分)"
_AVERAGE = re.compile(
    rf"((weighted|macro|micro|global|grand|naive) )?{_MEAN}( {_MEAN})?"
    r"( (score|scores|acc|accuracy|win rate|of \d+|\d+))?"
)
_METRIC = re.compile(
    r"((length controlled|lc|discrete|macro|micro) )?(score|value|result|win ?rate|acc|accuracy|"
    r"acc norm|f1|em|exact match|precision|recall|pass \d+|bleu|rouge ?\w?|ppl|perplexity|elo)"
)
_SHOTS = re.compile(r"(?i)[\s_,;]*[(\[]?\s*(?<![^\W_])(\d+)[- _]?shots?\s*[)\]]?\s*$")
_LAST_WORD = re.compile(r"(?i)(.+?)[\s_/:(\[]+(raw|acc[_ ]norm|acc|accuracy|em|f1|pass@\d+)[)\]]?")
_MARKS = re.compile(r"[↑↓⬆⬇▲▼\ufe0f]|[(\[]\s*%\s*[)\]]|%|(?i:\((lower|higher) is better\))")


def role_of(header: str) -> str | None:
    return _ROLE.get(words(header), (None,))[0] if len(header) < 40 else None


def surest(headers: Iterable[tuple[str, str]]) -> dict[str, str]:
    """For each role, the column whose header is its surest spelling."""
    known = [(_ROLE[words(name)], column) for column, name in headers if role_of(name)]
    return {role: column for (role, _), column in sorted(known, key=lambda k: k[0])[::-1]}


def is_not_a_score(header: str) -> bool:
    return not words(header) or _NOT_A_SCORE.fullmatch(words(header)) is not None


def is_average(name: str) -> bool:
    return _AVERAGE.fullmatch(words(name)) is not None


def mentions_average(name: str) -> bool:
    return re.search(rf"\b{_MEAN}\b", words(name)) is not None


def is_metric(header: str) -> bool:
    return _METRIC.fullmatch(words(header)) is not None


def describe(name: str, with_metric: bool = False) -> dict[str, Any]:
    """The fields of a reading that a benchmark's name gives, as in "MMLU (5-shot) ↑"."""
    fields: dict[str, Any] = {}
    if re.search(r"[↓⬇▼]|(?i:lower is better)", name):
        fields["higher_is_better"] = False
    elif re.search(r"[↑⬆▲]|(?i:higher is better)", name):
        fields["higher_is_better"] = True
    if "%" in name:
        fields["unit"] = "percent"
    bare = " ".join(re.sub(r"\(\s*\)", "", _MARKS.sub("", name)).split()) or name
    if (shots := _SHOTS.search(bare)) and shots.start():
        rest = bare[: shots.start()]
        bare, fields["shots"] = rest + ")" * (rest.count("(") > rest.count(")")), int(shots[1])
    if with_metric and (last := _LAST_WORD.fullmatch(bare)):
        bare, fields["metric"] = last[1], metric_name(last[2].replace(" ", "_"))
    return fields | split_task(bare, from_harness=False)
