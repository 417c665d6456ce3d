"""The `screen` fixture. pytest loads this in every run, so nothing heavy is imported until a test asks for it."""

import re
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from pointat.core.errors import PointatError

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

    from pointat.automation.screen import Screen
    from pointat.drivers.protocol import Driver
    from pointat.finder import Finder

_SCREEN = pytest.StashKey["Screen"]()
_TRACE_PROPERTY = "pointat_trace"


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("pointat").addoption
    add("--pointat-screen", choices=("browser", "desktop", "android"), default="browser", help="What to drive.")
    add("--pointat-headed", action="store_true", help="Show the browser that pointat starts.")
    add("--pointat-timeout", type=float, default=10.0, metavar="SECONDS", help="How long each step waits (10).")
    add("--pointat-trace", choices=("failed", "always", "never"), default="failed", help="Which traces to keep.")
    add("--pointat-output", type=Path, default=Path("pointat-traces"), metavar="DIR", help="Where to keep them.")
    add("--pointat-memory", type=Path, metavar="FILE", help="A memory that learns from confirmed steps.")
    add("--pointat-dataset", type=Path, metavar="DIR", help="Add the confirmed steps of passing tests to a dataset.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "pointat(**settings): keyword arguments for this test's Screen.")


@pytest.fixture(scope="session")
def pointat_finder(pytestconfig: pytest.Config) -> "Finder":
    """The one Finder that every test's screen uses."""
    from pointat.finder import Finder

    memory = pytestconfig.option.pointat_memory
    return Finder(memory=memory and pytestconfig.invocation_params.dir / memory)


@pytest.fixture(scope="session")
def pointat_browser(pytestconfig: pytest.Config) -> "Iterator[Browser]":
    """A Chromium of pointat's own, for suites that have no `page` fixture."""
    from pointat.drivers.browser import launch_browser

    with launch_browser(headless=not pytestconfig.option.pointat_headed) as browser:
        yield browser


@pytest.fixture
def pointat_page(request: pytest.FixtureRequest) -> "Page":
    """The page that `screen` drives: your `page` fixture, such as pytest-playwright's, or else a new one."""
    try:
        page: Page = request.getfixturevalue("page")
    except pytest.FixtureLookupError as error:
        if error.argname != "page":
            raise
        browser: Browser = request.getfixturevalue("pointat_browser")
        page = browser.new_page()
        request.addfinalizer(page.close)
    return page


@pytest.fixture
def pointat_driver(request: pytest.FixtureRequest) -> "Iterator[Driver]":
    """What `screen` drives. Override it for one window, one device or a driver of your own."""
    match request.config.option.pointat_screen:
        case "browser":
            from pointat.drivers.browser import PlaywrightDriver

            yield PlaywrightDriver(request.getfixturevalue("pointat_page"))
        case "desktop":
            from pointat.drivers.desktop import DesktopDriver

            with closing(DesktopDriver()) as driver:
                yield driver
        case "android":
            from pointat.drivers.android import AndroidDriver

            yield AndroidDriver()


@pytest.fixture
def screen(request: pytest.FixtureRequest, pointat_driver: "Driver", pointat_finder: "Finder") -> "Screen":
    """A pointat Screen, whose trace is kept if the test fails."""
    from pointat.automation.screen import Screen

    settings: dict[str, Any] = {"finder": pointat_finder, "timeout": request.config.option.pointat_timeout}
    for marker in reversed(list(request.node.iter_markers("pointat"))):
        settings |= marker.kwargs
    settings["trace"] = True
    request.node.stash[_SCREEN] = made = Screen(pointat_driver, **settings)
    return made


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    made = item.stash.get(_SCREEN, None)
    if made is None:
        return report
    without_secrets = made._session.secrets.without
    if report.when == "teardown":
        del item.stash[_SCREEN]  # pytest keeps every item to the end, and a trace is large.
    elif report.when == "call" or report.failed:
        try:
            _keep(made, item, report, call)
        except OSError as error:
            report.sections.append(("pointat", f"The trace or the dataset could not be written: {error}"))
        if report.failed and (cleaned := without_secrets(report.longreprtext)) != report.longreprtext:
            report.longrepr = cleaned  # pytest shows the test's own source and arguments.
    report.sections = [(name, without_secrets(captured)) for name, captured in report.sections]
    return report


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    reports = (report for reports in terminalreporter.stats.values() for report in reports)
    properties = (each for report in reports for each in getattr(report, "user_properties", ()))
    if paths := sorted({str(value) for name, value in properties if name == _TRACE_PROPERTY}):
        terminalreporter.section("pointat traces")
        for path in paths:
            terminalreporter.line(path)


def _keep(made: "Screen", item: pytest.Item, report: pytest.TestReport, call: pytest.CallInfo[None]) -> None:
    option, here = item.config.option, item.config.invocation_params.dir
    title = made._session.secrets.without(item.nodeid)
    name = re.sub(r"[^\w.-]+", "-", title.rpartition("/")[2])[-100:].strip("-.")
    path = here / option.pointat_output / f"{name}-{zlib.crc32(ascii(item.nodeid).encode()):08x}.html"
    if option.pointat_trace == "always" or (option.pointat_trace == "failed" and report.failed):
        if report.failed and call.excinfo and not call.excinfo.errisinstance(PointatError):
            with suppress(PointatError), made._session.step("the test failed") as step:
                step.error = call.excinfo.exconly()
                step.pixels = made._session.watcher.screenshot()
        made.trace.save(path, title=title)
        # A property reaches the summary from a parallel worker, and goes into a JUnit report.
        for properties in (item.user_properties, report.user_properties):
            properties.append((_TRACE_PROPERTY, str(path)))
    else:
        path.unlink(missing_ok=True)  # That of an earlier run would mislead.
    if option.pointat_dataset and report.passed:
        made.trace.export(here / option.pointat_dataset)
