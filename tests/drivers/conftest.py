import shutil

import pytest

from pointat.drivers.browser import launch_browser


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not on PATH")
    with launch_browser() as browser:
        yield browser


@pytest.fixture
def open_page(browser):
    def open_page(body, **device):
        page = browser.new_page(viewport={"width": 640, "height": 400}, **device)
        page.set_content(f"<!doctype html><style>* {{ font-family: 'Liberation Sans', Arial }}</style>{body}")
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
