"""The manual's examples are run where they need only the bundled screenshot, and checked for form elsewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

import pointat
from pointat.cli import main
from pointat.cli.app import app
from pointat.drivers.browser import launch_browser

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "recipes/README.md"]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
CHECKOUT = """<body style="font: 16px sans-serif; margin: 40px">
<p><label>Email <input style="padding: 8px; width: 260px"></label>
<p><label><input type=checkbox onchange="total.textContent = '$46.50'"> Gift wrap</label>
<p>Total <span id=total style="margin-left: 60px">$42.00</span>
<p><button style="padding: 8px 20px; font: inherit" onclick="this.outerHTML = 'Thank you for your order'">Pay now"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def commands(block):
    lines = re.findall(r"(?:^|[ /(])pointat ([^|)\n]+)", block, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines if not line.startswith("--")]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@every_page
def test_python_examples(page, checkout):
    for block in blocks(page, "python"):
        code = compile(block, page, "exec")
        if '"examples' in block:
            exec(code, {})


@every_page
def test_commands(page, checkout):
    for block in blocks(page, "sh"):
        for arguments in commands(block):
            command, rest = typer.main.get_command(app), arguments
            while hasattr(command, "commands"):
                command, rest = command.commands[rest[0]], rest[1:]
            command.make_context("pointat", list(rest))
            if any(each.startswith(("examples/invoices", "lessons.db")) or each == "examples" for each in arguments):
                assert main(arguments) == 0, arguments


@every_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_every_exported_name_exists():
    assert all(getattr(pointat, name).__name__ == name for name in pointat.__all__)


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not on PATH")
def test_the_first_example_of_writing_tests(finder):
    names = {}
    exec(blocks(ROOT / "docs/writing-tests.md", "python")[0], names)
    with launch_browser() as browser:
        page = browser.new_page(viewport={"width": 640, "height": 400})
        page.route("**/*", lambda route: route.fulfill(body=CHECKOUT, content_type="text/html"))

        names["test_checkout"](pointat.Screen.playwright(page, finder=finder), page)

        assert page.input_value("input") == "zoe@example.org"
