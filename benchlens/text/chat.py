"""A small client for OpenAI-compatible chat endpoints.

It retries what OpenAI's own client does: lost connections and the statuses 408, 409, 429 and 5xx,
after the delay that the server asks for, or else with exponential backoff and jitter.
"""

import random
import threading
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

import httpx2

from benchlens.errors import BenchlensError, UsageError

PATH = "/chat/completions"
RETRIES = 5
FIRST_DELAY, LONGEST_BACKOFF, LONGEST_WAIT = 0.5, 8, 120
# Some models refuse these. A refusal is followed by a request without them.
OPTIONS = {"temperature": 0, "max_completion_tokens": 2048}


class Refused(BenchlensError):
    """The server would not take this one prompt. Others may pass."""


def chat_url(endpoint: str) -> str:
    """The address to post to, from a base URL such as http://localhost:8080/v1."""
    try:
        parts = urlsplit(endpoint)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise UsageError("The endpoint must be a URL such as http://localhost:8080/v1.")
    if parts.username is not None or parts.query:
        raise UsageError(
            "The endpoint may hold no password or query. Put a key in the environment."
        )
    return parts._replace(path=parts.path.rstrip("/").removesuffix(PATH) + PATH).geturl()


class Chat:
    """Safe to call from several threads. Setting `stopped` ends their waits."""

    def __init__(self, endpoint: str, model: str, key: str | None, timeout: float = 300) -> None:
        if key and not (key.isascii() and key.isprintable()):
            raise UsageError("The API key has a character that no key has.")
        self.url, self.model, self.key = chat_url(endpoint), model, key
        self.stopped = threading.Event()
        self.options: dict[str, Any] = OPTIONS
        self.client = httpx2.Client(
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx2.Timeout(timeout, connect=10),
        )

    def ask(self, prompt: str) -> str:
        options = self.options
        response = self._post(prompt, options)
        if response.status_code in (400, 422) and any(name in response.text for name in options):
            self.options = {}
            response = self._post(prompt, {})
        if not response.is_success:
            kind = Refused if response.status_code in (400, 413, 422) else BenchlensError
            raise kind(self._complaint(response))
        try:
            content = response.json()["choices"][0]["message"].get("content")
        except (ValueError, LookupError, TypeError, AttributeError):
            raise BenchlensError(
                f"{self._complaint(response)} That is no chat completion."
            ) from None
        return self._without_key(content) if isinstance(content, str) else ""

    def _post(self, prompt: str, options: dict[str, Any]) -> httpx2.Response:
        body = {"model": self.model, "messages": [{"role": "user", "content": prompt}], **options}
        for attempt in range(RETRIES + 1):
            delay = min(FIRST_DELAY * 2**attempt, LONGEST_BACKOFF) * random.uniform(0.75, 1)
            try:
                response = self.client.post(self.url, json=body)
            except httpx2.RequestError as error:
                problem = self._without_key(f"{self.url} could not be reached: {error}.")
            else:
                if not _is_passing(response):
                    return response
                problem, delay = self._complaint(response), _asked_delay(response) or delay
            if attempt == RETRIES or delay > LONGEST_WAIT or self.stopped.wait(delay):
                break
        raise BenchlensError(problem)

    def _complaint(self, response: httpx2.Response) -> str:
        text = response.text
        with suppress(ValueError, LookupError, TypeError):
            text = str(response.json()["error"]["message"])
        text = " ".join(self._without_key(text).split())[:300].rstrip(".")
        return f"{self.url} answered {response.status_code}: {text}."

    def _without_key(self, text: str) -> str:
        # A shorter key is a placeholder, and could be part of any word.
        return text.replace(self.key, "[key]") if self.key and len(self.key) >= 8 else text


def _is_passing(response: httpx2.Response) -> bool:
    """Whether this is a failure that may pass. Spent credit also comes as 429, and does not."""
    status = response.status_code
    return (
        status in (408, 409, 429) or status >= 500
    ) and "insufficient_quota" not in response.text


def _asked_delay(response: httpx2.Response) -> float | None:
    """Seconds, from Retry-After in its millisecond, second or date form."""
    milliseconds, after = (response.headers.get(f"retry-after{end}", "") for end in ("-ms", ""))
    for read in (
        lambda: float(milliseconds) / 1000,
        lambda: float(after),
        lambda: parsedate_to_datetime(after).timestamp() - time.time(),
    ):
        with suppress(ValueError):
            if (seconds := read()) > 0:
                return seconds
    return None
