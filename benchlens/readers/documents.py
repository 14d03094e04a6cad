"""Find the question and its choices in a data set's row, whose fields differ by data set."""

import re
from functools import lru_cache
from typing import Any

CONTEXT = ("passage", "context", "article", "story", "narrative", "body", "premise", "sentence1")
QUESTION = (
    *("question", "query", "problem", "goal", "sentence", "hypothesis", "sentence2", "prompt"),
    *("input", "inputs", "instruction", "text", "ctx"),
)
CHOICES = ("choices", "options", "endings")
_NUMBERED_CHOICE = re.compile(r"(option|choice|sol|answer|op|ending)_?[1-9a-j]|[a-j]")
_NOT_QUESTION = re.compile(r"answer|label|target|gold|solution|id$|idx|index|subject|source")


@lru_cache(maxsize=1024)
def _fields(names: tuple[str, ...]) -> tuple[list[str], ...]:
    """Of a row's fields: those for the question, its context, all choices, and single choices."""
    lower = {name.lower(): name for name in names}
    named = ([lower[n] for n in known if n in lower] for known in (QUESTION, CONTEXT, CHOICES))
    return *named, [lower[name] for name in sorted(lower) if _NUMBERED_CHOICE.fullmatch(name)]


def question_in(row: dict[str, Any]) -> tuple[str | None, list[str] | None]:
    questions, contexts, lists, singles = _fields(tuple(row))
    texts = {name: value.strip() for name, value in row.items() if isinstance(value, str)}
    question = next(filter(None, map(texts.get, questions)), None)
    if question is None:
        parts = [text for name, text in texts.items() if not _NOT_QUESTION.search(name.lower())]
    else:
        parts = [texts[name] for name in contexts if texts.get(name, "") not in question]
        parts.append(question)

    listed = next(filter(None, map(row.get, lists)), None)
    if isinstance(listed, dict):
        listed = listed.get("text") or list(listed.values())
    if not isinstance(listed, list):
        listed = [texts[name] for name in singles if name in texts]
    choices = [str(choice).strip() for choice in listed]
    return "\n".join(parts) or None, choices if len(choices) > 1 else None


def text_of(prompt: Any) -> str | None:
    """The text of a prompt. Of a list of messages, that is the user's last."""
    if isinstance(prompt, list):
        asked = [
            message
            for message in prompt
            if isinstance(message, dict) and str(message.get("role")).lower() in ("user", "human")
        ]
        parts = asked[-1:] or prompt
        return "\n".join(filter(None, map(text_of, parts))) or None
    if isinstance(prompt, dict):
        return text_of(prompt.get("content") or prompt.get("prompt") or prompt.get("text"))
    return None if prompt is None else str(prompt).strip() or None
