import shutil
import subprocess
import sys

import pytest

from pointat.datasets import read_dataset

SUITE = '''
import pytest

PAGE = """<!doctype html><style>* { font: 15px 'Liberation Sans', Arial } button, input { padding: 6px 14px }</style>
<p>Password <input type=password><p><button onclick="document.body.textContent = 'Welcome back'">Sign in</button>"""


@pytest.fixture(autouse=True)
def site(pointat_page):
    pointat_page.set_viewport_size({"width": 640, "height": 400})
    pointat_page.set_content(PAGE)


def test_passes(screen):
    screen.click("Sign in")
    screen.expect("Welcome back").to_be_visible()


@pytest.mark.pointat(timeout=0)
def test_misses(screen):
    screen.fill("Password", "marigold4821")
    print("signing in with marigold4821")
    screen.fill("Card number", "harbour9917")


def test_asserts(screen):
    assert screen.read("Sign in") == "Log in"


class TestWithItsOwnPage:
    @pytest.fixture
    def page(self, pointat_browser):
        return pointat_browser.new_page()

    def test_drives_that_page(self, screen, page):
        screen.click("Sign in")
        assert "Welcome back" in page.content()
'''


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not on PATH")
def test_a_suite_keeps_the_traces_of_failures_and_exports_confirmed_steps(pytester):
    pytester.makepyfile(test_site=SUITE)

    run = pytester.runpytest_subprocess("--pointat-dataset=steps", "--junit-xml=report.xml", "--log-level=INFO", "-l")

    run.assert_outcomes(passed=2, failed=2)
    asserts, misses = sorted((pytester.path / "pointat-traces").iterdir())
    run.stdout.fnmatch_lines(['*NotFound: no "Card number" after 0 s*', "*pointat traces*", str(asserts), str(misses)])
    assert "Log in" in asserts.read_text()
    assert "watching.py" not in run.stdout.str()
    for text in (run.stdout.str(), misses.read_text(), (pytester.path / "report.xml").read_text()):
        assert "marigold" not in text
        assert "harbour" not in text
    assert [sample.instruction for sample in read_dataset(pytester.path / "steps")] == ["Sign in"]


def test_the_plugin_costs_other_suites_nothing():
    script = "import sys, pointat.pytest_plugin; print(*sys.modules)"

    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()

    assert {"numpy", "PIL", "playwright", "onnxruntime"}.isdisjoint(loaded)
