"""Label topics with the words that set them apart."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from benchlens.text.wording import FILLER, IDEOGRAPHS, words

KEYWORDS = 3
TEX_COMMAND = re.compile(r"\\+[a-z]+")
VAGUE = frozenset(
    ["not", "true", "false", "most", "one", "two", "only", "both", "but", "more", "according"]
)
# jieba's tags for nouns, verbs, idioms, abbreviations and set phrases.
CHINESE_TAGS = ("n", "v", "i", "j", "l")


def topic_labels(texts: Sequence[str], topics: Sequence[int]) -> list[str]:
    """For each topic, the words that are common in its texts and rare in the others."""
    within: list[Counter[str]] = [Counter() for _ in range(max(topics) + 1)]
    overall: Counter[str] = Counter()
    for text, topic in zip(texts, topics, strict=True):
        terms = _terms(text)
        within[topic].update(terms)
        overall.update(terms)

    def order(entry: tuple[str, int]) -> tuple[float, str]:
        term, count = entry
        rarity = math.log(1 + len(texts) / overall[term]) * (count / overall[term]) ** 0.3
        # A word that one text alone has says next to nothing about the topic.
        return -(count - 0.9) * rarity, term

    return [_label([term for term, _ in sorted(counts.items(), key=order)]) for counts in within]


def _terms(text: str) -> set[str]:
    terms = {w for w in words(TEX_COMMAND.sub(" ", text)) if len(w) > 2 and not w[0].isdigit()}
    for run in IDEOGRAPHS.findall(text):
        import rjieba

        terms.update(w for w, tag in rjieba.tag(run) if len(w) > 1 and tag.startswith(CHINESE_TAGS))
    return terms - FILLER - VAGUE


def _label(ranked: Sequence[str]) -> str:
    """The first few terms, of which none is a form or a part of another."""
    chosen: list[str] = []
    for term in ranked:
        if not any(term[:5] == other[:5] or term in other or other in term for other in chosen):
            chosen.append(term)
        if len(chosen) == KEYWORDS:
            break
    return ", ".join(chosen) or "(no words)"
