"""Driving a page in Chromium. Every request is answered from a file or refused."""

import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Route, sync_playwright

from pointat.core.errors import PointatError
from pointat.synthetic.assets import npm_package
from recipes.captures.shots import Shot
from recipes.captures.visits import Visit

HERE = Path(__file__).parent
HOST = "captures.invalid"
PACKAGES = {
    "bootstrap-icons": "1.11.3",
    "easymde": "2.18.0",
    "font-awesome": "4.7.0",
    "framework7": "8.3.4",
    "framework7-icons": "5.0.5",
    "fullcalendar": "6.1.15",
    "gentelella": "1.4.0",
    "jodit": "3.24.9",
    "quill": "2.0.3",
    "startbootstrap-sb-admin-2": "4.1.4",
    "startbootstrap-shop-homepage": "5.0.6",
    "suneditor": "2.47.0",
}
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
SETTLE_MILLISECONDS = 1200


def capture(visit: Visit, out: Path) -> None:
    if (chromium := shutil.which("chromium")) is None:
        raise PointatError("chromium is needed to capture web pages, and is not on PATH")
    width, height = visit.viewport
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium, args=FLAGS) as browser:
        page = browser.new_page(
            viewport={"width": width, "height": height},
            device_scale_factor=visit.scale,
            is_mobile=visit.platform == "mobile",
        )
        page.route("**/*", _answer)
        # Leave time for a package's first fetch.
        page.goto(f"http://{HOST}/{visit.open}", timeout=180_000)
        for verb, argument in visit.actions():
            page.wait_for_timeout(SETTLE_MILLISECONDS)
            if verb == "shot":
                elements = page.evaluate((HERE / "elements.js").read_text(encoding="utf-8"))
                Shot(out, argument).save(page.screenshot(), elements)
            elif verb == "scroll":
                page.locator(argument).first.evaluate("element => element.scrollIntoView()")
            else:
                page.locator(argument).first.click()


def _answer(route: Route) -> None:
    url = urlsplit(route.request.url)
    package, _, inner = unquote(url.path).lstrip("/").partition("/")
    if url.hostname != HOST or package not in (*PACKAGES, "pages"):
        route.abort()
        return
    file = (HERE / "pages" if package == "pages" else npm_package(f"{package}@{PACKAGES[package]}")) / inner
    if file.is_file():
        route.fulfill(path=file)
    else:
        route.abort()
