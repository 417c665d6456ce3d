import re
import shutil

import pytest
from playwright.sync_api import expect

from pointat import Box
from pointat.drivers.browser import launch_browser

AVATAR = Box(1134, 9, 1176, 51)
MARKUP = "<img src=x onerror=alert(1)>"
HAND_OVER = """async ([how, name, text]) => {
    const data = new DataTransfer();
    data.items.add(new File([text ?? await (await fetch("page/example.png")).blob()], name));
    const settings = {dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true};
    document.body.dispatchEvent(how === "drop" ? new DragEvent(how, settings) : new ClipboardEvent(how, settings));
}"""

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not on PATH")
    with launch_browser() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a server's page, which must raise no error and ask nothing of any other address."""
    page, faults, addresses = browser.new_page(viewport={"width": 1100, "height": 720}), [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    page.on("request", lambda request: addresses.append(request.url.removeprefix("blob:")))

    def visit(client):
        page.goto(str(client.base_url))
        return page

    yield visit
    page.close()
    assert faults == []
    assert all(address.startswith(addresses[0]) for address in addresses)


def on_page(page, x, y):
    frame = page.locator("#picture").bounding_box()
    return frame["x"] + x * frame["width"] / 1200, frame["y"] + y * frame["height"] / 720


def ask(page, words):
    page.get_by_label("What to find").fill(words)
    page.keyboard.press("Enter")
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def drag(page, box):
    page.mouse.move(*on_page(page, box.right, box.bottom))
    page.mouse.down()
    page.mouse.move(*on_page(page, box.left, box.top))
    page.mouse.up()


def test_the_example_shows_an_answer_and_every_element(visit, client, finder, invoices):
    page = visit(client)
    page.get_by_role("button", name="Try the example").click()
    answer = finder.find(invoices, "delete in the row of Invoice 42")

    expect(page.locator("#point")).to_have_text(f"{answer.point.x}, {answer.point.y}")
    expect(page.locator("#confidence")).to_have_text(re.compile(r">?\d\d%"))
    expect(page.locator("#others b")).to_have_text([each.text or "no text" for each in answer.candidates[1:]])
    ring = page.locator(".mark.best").bounding_box()
    assert (ring["x"], ring["y"]) == pytest.approx(on_page(page, *answer.box[:2]), abs=1)

    page.get_by_label("What to find").fill("Invoice 47")
    expect(page.locator("#status")).to_have_text("Not found")
    expect(page.locator(".mark.best")).to_have_count(0)

    page.get_by_label("Show all elements").check()
    for things in (".mark.element", "#elements li"):
        expect(page.locator(things)).to_have_count(len(finder.parse(invoices).elements))


def test_a_miss_is_taught_by_dragging_a_box(visit, client, learner):
    page = visit(client)
    page.evaluate(HAND_OVER, ["drop", "shot.png"])
    ask(page, "my own doohickey")
    expect(page.locator("#status")).to_have_text("Not found")

    drag(page, Box(600, 20, 660, 40))
    page.get_by_role("button", name="Teach").click()
    expect(page.get_by_role("alert")).to_contain_text("box")
    drag(page, AVATAR)
    page.get_by_label("Action").select_option("right_click")
    page.get_by_role("button", name="Teach").click()

    expect(page.locator("#action")).to_have_text("right click")
    assert AVATAR.contains(tuple(map(int, page.locator("#point").inner_text().split(","))))
    assert learner.memory.forget("my own doohickey") == 1


def test_text_stays_text_and_a_bad_file_loses_nothing(visit, client, learner, invoices):
    learner.remember(invoices, MARKUP, (240, 16, 268, 44), label=MARKUP)
    page = visit(client)

    page.evaluate(HAND_OVER, ["paste", MARKUP])
    ask(page, MARKUP)
    page.evaluate(HAND_OVER, ["drop", "notes.txt", "not a picture"])

    expect(page.get_by_role("alert")).to_contain_text("not a PNG")
    expect(page.locator("#facts")).to_contain_text(MARKUP)
    expect(page.locator("#best-name")).to_contain_text(MARKUP)
    expect(page.locator("img[onerror]")).to_have_count(0)
    learner.memory.forget(MARKUP)


def test_the_page_asks_for_the_token(visit, serve, invoices):
    page = visit(serve(token="s3cret"))

    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Drop or paste").click()
    chooser.value.set_files(invoices)
    page.get_by_label("Token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("That token was refused.")
    page.get_by_label("Token").fill("s3cret")
    page.keyboard.press("Enter")

    expect(page.locator("#facts")).to_have_text("invoices.png · 1200 × 720")
    drag(page, AVATAR)
    expect(page.locator("#lesson")).to_be_hidden()  # This server has no memory.


def test_a_real_page_of_another_origin_cannot_teach(browser, serve, client, learner):
    before, page = len(learner.memory), browser.new_page()
    page.goto(f"{serve().base_url}/health")
    attempt = """async ([url, box]) => {
        const body = new FormData();
        body.append("image", await (await fetch("/page/example.png")).blob());
        body.append("instruction", "Pay");
        body.append("box", box);
        await fetch(url, {method: "POST", body, mode: "no-cors"});
    }"""

    with page.expect_response("**/v1/remember") as reply:
        page.evaluate(attempt, [f"{client.base_url}/v1/remember", list(AVATAR)])

    assert (reply.value.status, len(learner.memory)) == (403, before)
    page.close()
