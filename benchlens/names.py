"""What the name of a model or a benchmark gives away."""

import csv
import re
import unicodedata
from functools import cache, lru_cache

from benchlens.workspace.layout import PROJECT

_SIZE = re.compile(
    r"(?i)(?<![a-z\d.])(?:(\d+)x)?(\d+(?:\.\d+)?|(?:(?<=-)[0-2]_|\dp)\d(?=b))([bmt])(\d(?![\da-z.]))?(?![a-z\d])"
)
_CHAT = re.compile(r"(?i)(?<![a-z])(instruct(ed|ion)?|chat|it|sft|dpo|rlhf)(?![a-z])")
_BASE = re.compile(r"(?i)(?<![a-z])(base|pt|pre-?trained)(?![a-z])")
# In these families, "base" is the size between small and large.
_BASE_SIZE = re.compile(r"(?i)((?:t5|bert|berta|bart|electra|whisper)(?:[-_ ]v[\d._]+)?)[-_ ]base")
# What a name gains when a checkpoint is tuned, converted or quantised.
_DERIVED = re.compile(
    r"(?i)[-_ .:]+(instruct(ed|ion)?|chat|it|sft|dpo|rlhf|base|pt|hf|turbomind|vllm|gptq|awq|gguf|"
    r"bnb|mlx|quantized|int\d|[bf]p?f?(4|8|16|32)|\d+-?bit|q\d(_[a-z\d])*)(?![a-z\d])"
)


@lru_cache(maxsize=2**16)
def name_key(name: str) -> str:
    """A name without case and punctuation, as the dbt macro `name_key` gives it."""
    return re.sub(r"[^\w+]|_", "", model_key(name))


def model_key(name: str) -> str:
    """Only case is dropped from a model's name: opt-1.3b is not opt-13b."""
    return " ".join(unicodedata.normalize("NFKC", name).lower().split())


@cache
def benchmark_aliases() -> dict[str, str]:
    """The key of each known spelling of a benchmark, with the key of its usual name."""
    aliases = {}
    for seed in ("taxonomy", "benchmark_aliases"):
        with (PROJECT / "seeds" / "reference" / f"{seed}.csv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                aliases[name_key(row.get("alias", row["benchmark"]))] = name_key(row["benchmark"])
    return aliases


def benchmark_key(name: str) -> str:
    """What all known spellings of one benchmark have in common."""
    return benchmark_aliases().get(name_key(name), name_key(name)) or name


def _own_name(model: str) -> str:
    """A model's name without its revision and the owner or folders before it."""
    folders = re.split(r"[/\\]", model.partition("@")[0].rstrip("/\\"))
    # A folder called 7B or final says little without the one above it.
    is_bare = re.fullmatch(r"(?i)[\d.]+[bm]|final|(checkpoint|step|epoch)[-_]?\d+", folders[-1])
    return "/".join(folders[-2:] if is_bare else folders[-1:])


def size_in(model: str) -> float | None:
    """Billions of parameters, from 7b, 1.5B, 1_8b, 1b4, 70m or, counting every expert, 8x7B."""
    name = re.sub(
        r"(?i)(?<=[a-z])(?<!\dx)(?<![a-z\d]\dp)(?<![-_][ae])(?=\d+b\b)", "-", _own_name(model)
    )
    # Where a name cannot hold a point, 1.5B is written 1-5b. Counts of tokens are not sizes.
    name = re.sub(r"(?i)(?<![^-_ ])([01])[-_,](5b)", r"\1.\2", name)
    name = re.sub(r"(?i)[\d.]+[bm][-_ ]?tok(ens?)?(?![a-z])", "", name)
    if re.search(r"(?i)\db-\d+e\b", name):
        return None  # 17B-16E gives the active parameters only
    for experts, amount, unit, tenths in _SIZE.findall(name):
        size = float(re.sub("[_pP]", ".", amount)) + int(tenths or 0) / 10
        # 1M is a context length, and 3T a count of training tokens.
        if unit in "bB" or (unit in "mM" and size >= 10):
            return size * int(experts or 1) / (1 if unit in "bB" else 1000) or None
    return None


def type_in(text: str) -> str | None:
    """ "chat" or "base", if a name or a description says which."""
    if "merge" in text.lower():
        return None
    return "chat" if _CHAT.search(text) else "base" if _BASE.search(text) else None


def type_in_name(model: str) -> str | None:
    return type_in(_BASE_SIZE.sub(r"\1", _own_name(model)))


def family_in(model: str) -> str | None:
    """The base checkpoint, if the name shows a size, a revision or how the model was derived."""
    name = _own_name(model)
    size = _BASE_SIZE.search(name)
    kept = size.end() if size else 0
    base = name[:kept] + _DERIVED.sub("", name[kept:])
    is_telling = base != name or "@" in model or size_in(model)
    return (
        re.sub(r"[-_ :]+", "-", base.lower()).removeprefix("meta-") or None if is_telling else None
    )
