"""Keep users' text as text in terminals and spreadsheets."""

import re

# Control characters other than tab and newline, and the marks that reorder what follows them.
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """`text` with each control character spelled out, so that no terminal acts on it."""
    return CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def spreadsheet_safe(text: str) -> str:
    """`text` for a CSV cell: an apostrophe goes before what a spreadsheet would run."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
