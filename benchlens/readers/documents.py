"""Find the question and its choices in a data set's row, whose fields differ by data set."""

import re
from typing import Any

CONTEXT = ("passage", "context", "article", "story", "narrative", "body", "premise", "sentence1")
QUESTION = (
    *("question", "query", "problem", "goal", "sentence", "hypothesis", "sentence2", "prompt"),
    *("input", "inputs", "instruction", "text", "ctx"),
)
CHOICES = ("choices", "options", "endings")
_NUMBERED_CHOICE = re.compile(r"(option|choice|sol|answer|op|ending)_?[1-9a-j]|[a-j]")
_NOT_QUESTION = re.compile(r"answer|label|target|gold|solution|id$|idx|index|subject|source")


def question_in(row: dict[str, Any]) -> tuple[str | None, list[str] | None]:
    fields = {name.lower(): value for name, value in row.items()}
    texts = {name: value.strip() for name, value in fields.items() if isinstance(value, str)}
    question = next((texts[name] for name in QUESTION if texts.get(name)), None)
    if question is None:
        parts = [text for name, text in texts.items() if not _NOT_QUESTION.search(name)]
    else:
        parts = [texts[name] for name in CONTEXT if texts.get(name, "") not in question]
        parts.append(question)

    listed = next((fields[name] for name in CHOICES if fields.get(name)), None)
    if isinstance(listed, dict):
        listed = listed.get("text") or list(listed.values())
    if not isinstance(listed, list):
        listed = [text for name, text in sorted(texts.items()) if _NUMBERED_CHOICE.fullmatch(name)]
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
