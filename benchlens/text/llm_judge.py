"""Ask a language model whether two questions test the same concept, as the audit's paper does."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from benchlens.text.chat import Chat, Refused
from benchlens.text.question import Question

Pair = tuple[Question, Question]

PROMPT = """Here are two questions from a test.

First question:
{}

Second question:
{}

Do both test the same concept? Reply with one word: Yes or No."""
THINKING = re.compile(r"^.*</think>", re.DOTALL)
# The word alone, or set off by punctuation: not "No idea" or "Yes and no".
ANSWER = re.compile(r"\b(yes|no)\b[*_\"'”’` ]*(?:$|[.,!:;。，\n(–—-])")
OPENING = re.compile(r"\W*(?:(?:the )?answer(?: is)?\W*)?")
# After so many refusals with no reply between them, the fault is not in the pairs.
MAX_REFUSALS = 10


def prompt(pair: Pair) -> str:
    return PROMPT.format(*("\n- ".join([q.stem.strip(), *q.choices]) for q in pair))


def read_reply(reply: str) -> bool | None:
    """Yes or no if the reply opens with it and does not also say the other; else None."""
    text = THINKING.sub("", reply).strip().lower()
    opening = OPENING.match(text)
    first = ANSWER.match(text, opening.end() if opening else 0)
    return first[1] == "yes" if first and len(set(ANSWER.findall(text))) == 1 else None


def ask_all(
    chat: Chat,
    pairs: Sequence[Pair],
    concurrency: int,
    keep: Callable[[Pair, bool | None, str], None],
    report: Callable[[int], None],
) -> None:
    """Ask about each pair, and `keep` each reply as it comes, also while stopping.

    A pair that the server refuses is passed over. Any other failure stops the run.
    """

    def ask(pair: Pair) -> None:
        if chat.stopped.is_set():
            return
        try:
            reply = chat.ask(prompt(pair))
            keep(pair, read_reply(reply), reply)
        except Refused:
            raise
        except Exception:
            chat.stopped.set()
            raise

    refusals = 0
    with ThreadPoolExecutor(concurrency) as pool:
        try:
            for done, future in enumerate(as_completed([pool.submit(ask, p) for p in pairs]), 1):
                try:
                    future.result()
                    refusals = 0
                except Refused:
                    refusals += 1
                    if refusals >= min(MAX_REFUSALS, len(pairs)):
                        raise
                report(done)
        finally:
            chat.stopped.set()
