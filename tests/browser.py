"""Open a page in headless Chromium with no network."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tools import chromium

DRAWN = """
[...document.querySelectorAll("figure")]
    .every((figure) => figure.closest("[hidden]") || figure.dataset.state === "drawn")
&& document.querySelector("svg, canvas") !== null
"""


def wait_until_drawn(page):
    page.wait_for_function(DRAWN)


@contextmanager
def opened(path):
    """Yield the page. Any console message, error, dialog or request fails the test."""
    problems = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        page = browser.new_context(offline=True, viewport={"width": 1280, "height": 900}).new_page()
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda problem: problems.append(str(problem)))
        page.on("request", lambda r: r.url == path.as_uri() or problems.append(r.url))
        page.goto(path.as_uri())
        wait_until_drawn(page)
        yield page
        browser.close()
    assert not problems, problems
