"""Join the questions of a benchmark's runs by what they say, since their ids are only positions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from benchlens.readers.records import Question, digest


@dataclass
class Alignment:
    """One benchmark's questions, and the id that each set's questions have among them."""

    questions: dict[str, Question] = field(default_factory=dict)
    ids: dict[str, dict[str, str]] = field(default_factory=dict)
    # For each set, the logged ids whose choices came in another order, so that letters differ.
    reordered: dict[str, set[str]] = field(default_factory=dict)
    by_content: dict[Any, list[str]] = field(default_factory=dict)
    contents: dict[str, Any] = field(default_factory=dict)

    def add(self, name: str, questions: Sequence[Question]) -> str | None:
        """Place a set among those added before. Returns how it differs from them, if it does."""
        own = {question.item_id: _content(question) for question in questions}
        # Without text on either side, the id is all there is to go by.
        ids = {
            key: key
            for key, content in own.items()
            if content is None or (key in self.contents and self.contents[key] in (None, content))
        }
        taken = set(ids)
        for key, content in own.items():
            if key not in ids:
                free = (other for other in self.by_content.get(content, ()) if other not in taken)
                if (match := next(free, None)) is not None:
                    ids[key] = match
                    taken.add(match)
        n_moved = sum(key != joined for key, joined in ids.items())
        clashing = [q for q in questions if q.item_id not in ids and q.item_id in self.questions]
        # If nothing moved and every key agrees, only the wording or the prompt's template changed.
        is_reworded = not n_moved and all(
            q.answer == self.questions[q.item_id].answer and (q.answer or len(ids) != len(clashing))
            for q in clashing
        )
        for question in clashing:
            key = question.item_id
            ids[key] = key if is_reworded else f"{key}~{digest(own[key])[:6]}"

        self.ids[name], self.reordered[name] = ids, set()
        for question in questions:
            key = ids.setdefault(question.item_id, question.item_id)
            known = self.questions.get(key)
            if known is None or (known.question is None and question.question):
                self.questions[key] = replace(question, item_id=key)
                self.contents[key] = own[question.item_id]
                self.by_content.setdefault(self.contents[key], []).append(key)
            elif known.choices and question.choices not in (None, known.choices):
                self.reordered[name].add(question.item_id)
        if not n_moved and not clashing:
            return None
        if is_reworded:
            return f"{len(clashing)} questions are worded differently, and are joined by id"
        return (
            f"{n_moved} questions have other ids and are joined by content; "
            f"{len(own) - len(taken)} are not in the other runs"
        )

    def describe(self, questions: Sequence[Question]) -> None:
        """Lay a table of questions over what the runs say, by id."""
        for question in questions:
            known = self.questions.get(question.item_id, question)
            given = {f: v for f in Question.__struct_fields__ if (v := getattr(question, f))}
            self.questions[question.item_id] = replace(known, **given)

    def distinct(self, name: str) -> set[Any]:
        """A set's questions, with repeats of one counted once."""
        return {self.contents[key] or key for key in self.ids[name].values()}

    def changes(self) -> Iterator[tuple[str, str, str, bool]]:
        """Set, logged id, id and whether the choices are reordered, where any of it matters."""
        for name, ids in self.ids.items():
            for logged, key in ids.items():
                if logged != key or logged in self.reordered[name]:
                    yield name, logged, key, logged in self.reordered[name]


def _content(question: Question) -> Any:
    if not question.question:
        return None
    return " ".join(question.question.split()), *sorted(question.choices or ())
