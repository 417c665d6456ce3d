import base64
import io
import re

import numpy as np
import pytest
from PIL import Image

from pointat import ExpectationFailed, NotFound
from pointat.datasets import read_dataset

SECRET = "marigold4821"
PAGE = """<h3>Connect</h3><p><label>Server</label><input id=server><p><label>API key</label><input id=key>
    <p><button onclick="echo.textContent = `Using ${key.value} from now on`">Continue</button><p id=echo>"""


def pictures(page):
    return [Image.open(io.BytesIO(base64.b64decode(each))) for each in re.findall(r"base64,([\w+/=]+)", page)]


def test_a_trace_shows_each_step_and_needs_nothing_else(show, tmp_path):
    page, screen = show(PAGE, trace=True)
    screen.click("Continue")
    screen.within((0, 0, 320, 200)).press("Tab")
    with pytest.raises(NotFound):
        screen.click("<img src=x> photo", timeout=0)

    path = screen.trace.save(tmp_path / "new" / "trace.html", title="<script>alert(1)</script>")

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert page.locator("h2").all_inner_texts() == ['1 click "Continue"', "2 press tab", '3 click "<img src=x> photo"']
    assert page.locator("script, img").count() == 0
    assert page.locator("article svg").count() == page.locator("article time").count() == 3
    assert "Continue" in page.inner_text("tr.chosen")
    assert "Closest" in page.inner_text(".failed .error")


def test_a_secret_is_in_no_trace_log_message_or_dataset(show, finder, tmp_path, caplog):
    caplog.set_level("DEBUG")
    page, screen = show(PAGE, trace=True)
    screen.fill("Server", "harbour")
    screen.fill("API key", SECRET)
    screen.click("Continue")
    screen.expect().to_contain_text("from now on")
    assert SECRET in screen.read()
    with pytest.raises(ExpectationFailed) as failed:
        screen.expect("API key", timeout=0).to_have_text(f"not {SECRET}")
    with pytest.raises(NotFound) as missing:
        screen.click("Using marigold", timeout=0, threshold=1)

    html = screen.trace.save(tmp_path / "trace.html").read_text()
    screen.trace.export(tmp_path, confirmed_only=False)

    written = [html, caplog.text, str(failed.value), str(missing.value), (tmp_path / "samples.jsonl").read_text()]
    assert page.input_value("#key") == SECRET
    assert not [text for text in written if "4821" in re.sub("base64,.*|frame-\\w+|images/\\w+", "", text)]
    shown = [*pictures(html), *map(Image.open, tmp_path.glob("images/*"))]
    texts = [f"{each.text} {each.value}" for picture in shown for each in finder.parse(picture).elements]
    assert any("harbour" in text for text in texts)
    assert not [text for text in texts if "marigold" in text]


def test_typed_text_is_never_written_down_and_any_of_it_can_be_made_secret(show, tmp_path, caplog):
    caplog.set_level("INFO")
    page, screen = show(PAGE, trace=True)
    page.focus("#server")

    screen.type("plain")
    screen.press("q")
    page.evaluate("server.value = ''; server.blur()")
    screen.fill("Server", "x7", secret=True)
    screen.press("Tab")

    assert [message.split(":")[0] for message in caplog.messages] == [
        "type",
        "press a character",
        'fill "Server"',
        "press tab",
    ]
    field = page.locator("#server").bounding_box()
    x, y = int(field["x"]) + 10, int(field["y"]) + 6
    last = np.asarray(pictures(screen.trace.save(tmp_path / "trace.html").read_text())[-1])
    assert last[y : y + 16, x : x + 40].max() < 80


def test_a_field_filled_in_a_region_is_covered_on_the_whole_screen(show, tmp_path):
    page, screen = show(f"<div style='margin: 120px 0 0 200px'>{PAGE}", trace=True)

    screen.within((180, 100, 640, 400)).fill("Server", "x7", secret=True)
    page.evaluate("server.value = ''; server.blur()")
    screen.press("Shift")

    field = page.locator("#server").bounding_box()
    x, y = int(field["x"]) + 10, int(field["y"]) + 6
    last = np.asarray(pictures(screen.trace.save(tmp_path / "trace.html").read_text())[-1])
    assert last[y : y + 16, x : x + 40].max() < 80


def test_confirmed_steps_become_a_dataset(show, finder, tmp_path):
    _, screen = show(PAGE, trace=True)
    screen.click("Continue")
    screen.expect().to_contain_text("from now on")
    screen.click("Connect")

    assert [screen.trace.export(tmp_path), screen.trace.export(tmp_path)] == [1, 0]

    (sample,) = read_dataset(tmp_path)
    assert sample.instruction == "Continue"
    assert sample.is_hit_by(finder.find(sample.image, "Continue").point)
    index = tmp_path / "samples.jsonl"
    index.write_text(index.read_text().rstrip(), encoding="utf-8-sig")  # As an editor may save it.
    assert screen.trace.export(tmp_path, confirmed_only=False) == 1
    assert [sample.instruction for sample in read_dataset(tmp_path)] == ["Continue", "Connect"]
