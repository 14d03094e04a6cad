"""Tell from a header what a column holds."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

from benchlens.names import name_key
from benchlens.readers.vocabulary import is_task, metric_name, split_task, words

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
    "parameters m, size m, params billions, parameters billions, total params, total params b, "
    "params millions, parameters millions, size billions, size millions",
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
    r"standard error|std err|std dev|variance|cutoff|runtime|duration|vram|ttft|hours|minutes|"
    r"seconds|elapsed|dim|vocab|delta|δ|max output)"
    r"( (b|m|k|t|s|ms|sec|min|h|gb|kg|usd|ub|words|tokens|chars|millions?|billions?|1e\d+|low|high|"
    r"lower|upper|per .*|in .*))*"
    r"|(n|num|number of|cost|price|rank(?! \d+$)|ci|co2|released?|unnamed|latency|tokens|δ|"
    r"vs|(delta|diff|difference|gain|change|gap)(?= vs| from| to| over|$))( .*)?"
    r"|.* (time|memory) (s|ms|sec|min|h|gb)|top [pk]|(open )?weights?|heads|experts|"
    r"(train(ing)?|eval|wall|run|inference) time|(is|has) .*|difficulty|level|"
    r"(global|warmup|max|train(ing)?) steps?|weight decay|train(ing)? loss|dropout"
    r"|(context|ctx)( window| len)?( k| tokens)?|no|nr|index|idx|position|place|seed|run|epochs?|"
    r"version|layers|count|samples|wins|losses|ties|draws|time|time s|hub|compute|temperature|"
    r"((run|model|row|job|source) )?id|(peak )?memory( gb)?|gpus?|lr|"
    r"learning rate|updated|created|tok s|排名|序号"
)
_MEAN = r"(average|avg|mean|overall|total|sum|median|aggregate|composite|all|平均分?|总分)"
_AVERAGE = re.compile(
    rf"((weighted|macro|micro|global|grand|naive) )?{_MEAN}( {_MEAN})?"
    r"( (score|scores|acc|accuracy|win rate|of \d+|\d+))?"
    rf"|{_MEAN} (\d+ (tasks|benchmarks|models)|(all|of|over|across|w o|without|excl\w*) .*)"
)
_ABILITY = (
    r"(knowledge|reasoning|maths?|mathematics|code|coding|language|english|chinese|multilingual|"
    r"general|common ?sense|safety|science|understanding|alignment|chat|agentic)"
)
_GROUP_AVERAGE = re.compile(rf"{_ABILITY} (average|avg|mean)|(average|avg|mean) {_ABILITY}")
_SUMMARY = re.compile(
    r"best|worst|(max|min)(imum)?|range|std( dev)?|stdev|sd|standard deviation|count|n|"
    r"δ.*|delta|diff|difference|gain|improvement|accuracy|solved( by)?"
)
_METRIC = re.compile(
    r"((length controlled|lc|discrete|macro|micro) )?(score|value|result|win ?rate|acc|accuracy|"
    r"acc norm|f1|em|exact match|precision|recall|(pass|avg|maj|cons) \d+|bleu|rouge ?\w?|ppl|"
    r"perplexity|elo)"
)
_SHOTS = re.compile(
    r"(?i)[\s_,;]*(?P<open>[(\[])?\s*(?<![^\W_])(?P<count>\d+|zero(?=[- ]))[- _]?shots?"
    r"(?:[\s_,;]+(?P<setting>cot|(?(open)[^()\[\]]+|(?!))))?\s*[)\]]?\s*$"
)
_LAST_WORD = re.compile(
    r"(?i)(.+?)[\s_/:(\[]+"
    r"(raw|acc[_ ]norm|acc|accuracy|em|exact[_ ]match|f1|(?:pass|avg|maj|cons)@\d+)(?:,none)?[)\]]?"
)
_MARKUP = re.compile(r"</?(a|b|i|em|strong|span|code)\b[^>]*>|^\*\*(?=.+\*\*)")
# A* and C³ are names.
_FOOTNOTE = re.compile(r"((?<=..) ?([*†‡§ᵃᵇᶜᵈᵉ]|\[[1-9]\d?\])|(?<=...)[¹²³⁴⁵⁶⁷⁸⁹])+$")
_MARKS = re.compile(r"[↑↓⬆⬇▲▼\ufe0f]|[(\[]\s*%\s*[)\]]|%|(?i:\((lower|higher) is better\))")


def role_of(header: str) -> str | None:
    return _ROLE.get(words(header), (None,))[0] if len(header) < 40 else None


def surest(headers: Iterable[tuple[str, str]]) -> dict[str, str]:
    """For each role, the column whose header is its surest spelling."""
    known = [(_ROLE[words(name)], column) for column, name in headers if role_of(name)]
    return {role: column for (role, _), column in sorted(known, key=lambda k: k[0])[::-1]}


@lru_cache(maxsize=2**16)
def is_not_a_score(header: str) -> bool:
    if not words(header) or sum(map(header.count, "$€£")) == 1:  # two would be LaTeX
        return True
    return _NOT_A_SCORE.fullmatch(words(header)) is not None and not is_task(header)


def is_average(name: str) -> bool:
    return _AVERAGE.fullmatch(words(name)) is not None and "@" not in name  # Avg@8 is a metric


def averages(names: Collection[str]) -> set[str]:
    """Those of a table's benchmarks that are called averages of its others."""
    has_parts = sum(not mentions_average(name) for name in names) > 1
    return {n for n in names if is_average(n) or (has_parts and _GROUP_AVERAGE.fullmatch(words(n)))}


@lru_cache(maxsize=2**16)
def is_no_model(name: str) -> bool:
    """Whether what stands among the models sums them up, or describes the benchmarks."""
    return (
        is_average(name)
        or _SUMMARY.fullmatch(words(name)) is not None
        or role_of(name) in ("shots", "n_questions", "stderr")
    )


def is_qualifier(header: str) -> bool:
    """Whether a header only says how a benchmark was scored: "F1", "5-shot"."""
    shots = _SHOTS.search(header)
    return is_metric(header[: shots.start()] or "score" if shots else header)


def is_error_of(header: str, others: Iterable[str]) -> bool:
    """Whether a column gives the error or the size of another, as "ARC err" does beside "ARC"."""
    found = re.fullmatch(r"(.+) (err|error|sem|margin|n)", words(header))
    return "±" in header[-2:] or (found is not None and found[1] in map(words, others))


def shots_in(title: str) -> dict[str, Any]:
    """The shots and setting with which a header or a title ends, as fields of a reading."""
    if not (shots := _SHOTS.search(title)):
        return {}
    fields = {"shots": int(shots["count"].lower().replace("zero", "0"))}
    return fields | ({"setting": shots["setting"].strip().lower()} if shots["setting"] else {})


def without_footnotes(names: Iterable[str]) -> dict[str, str]:
    """Each name without markup and footnote marks, unless only that sets it apart from another."""
    # Tags count as markup only around a name. Anywhere else they are part of it.
    plain = {name: _MARKUP.sub("", name) if _MARKUP.match(name) else name for name in names}
    bare = {
        name: _FOOTNOTE.sub("", text.replace("&nbsp;", " ").strip()) or name
        for name, text in plain.items()
    }
    counts = Counter(bare.values())
    return {name: short if counts[short] == 1 else name for name, short in bare.items()}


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
    name = name.replace("（", " (").replace("）", ")")
    bare = " ".join(re.sub(r"\(\s*\)", "", _MARKS.sub("", name)).split()) or name
    if (shots := _SHOTS.search(bare)) and shots.start():
        rest = bare[: shots.start()]
        bare = rest + ")" * (rest.count("(") > rest.count(")"))
        fields |= shots_in(shots[0])
    if with_metric and (last := _LAST_WORD.fullmatch(bare)):
        bare, fields["metric"] = last[1], metric_name(last[2].replace(" ", "_"))
    return fields | split_task(bare, from_harness=False)


def describe_all(names: Iterable[str], with_metric: bool) -> dict[str, dict[str, Any]]:
    """As `describe`, for the benchmarks of one table."""
    found = {name: describe(bare, with_metric) for name, bare in without_footnotes(names).items()}
    with_metrics = {name_key(f["benchmark"]) for f in found.values() if "metric" in f}
    for fields in found.values():
        if name_key(fields["benchmark"]) in with_metrics:
            fields.setdefault("metric", "score")
    return found
