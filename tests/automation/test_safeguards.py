import pytest

from pointat import Box, Element, InputError, Point, Refused, Safeguards, Scene
from pointat.automation import session
from pointat.automation.risk import RISKY_WORDS, risk_of_click, risk_of_keys

PAGE = """<h3>Your account</h3><p><label>Nickname</label><input id=nickname>
    <p><button>Help</button><button>Delete account</button>"""


def guards(**settings):
    return Safeguards(actions_per_minute=None, **settings)


def scene(*elements):
    """Elements given as role, text and corner."""
    made = (Element(at, Box(x, y, x + 80, y + 20), role, text) for at, (role, text, x, y) in enumerate(elements))
    return Scene(1000, 800, 1, tuple(made))


def test_a_script_has_no_safeguards_unless_it_asks(show):
    page, screen = show(PAGE)

    screen.click("Delete account")

    assert page.evaluate("events") == ["Delete account"]


def test_a_risky_element_is_refused_however_it_is_reached(show):
    page, screen = show(PAGE, safeguards=guards())
    x, y = screen.find("Delete account").point

    screen.click("Help")
    screen.fill("Nickname", "Jo Smith")
    for way in [
        lambda: screen.click("Delete account"),
        lambda: screen.click("the button to the right of Help", threshold=0.2),
        lambda: screen.click((x, y)),
        lambda: screen.perform({"action": "left_click", "coordinate": [x, y]}),
        lambda: screen.fill((x, y), "a"),
        lambda: screen.press("Enter"),
        lambda: screen.type("\t\t "),
    ]:
        with pytest.raises(Refused, match=r'high-risk.*"delete"'):
            way()

    assert page.evaluate("events") == ["Help"]


@pytest.mark.parametrize(("answer", "events"), [(True, ["Delete account"]), (False, []), ("no", [])])
def test_the_caller_decides_on_a_risky_action(show, answer, events):
    asked = []
    page, screen = show(PAGE, safeguards=guards(approve=lambda request: asked.append(request) or answer))

    try:
        screen.click("Delete account")
    except Refused as error:
        assert "not approved" in str(error)

    assert [(each.action, each.element.text) for each in asked] == [("click", "Delete account")]
    assert page.evaluate("events") == events


def test_an_approval_does_not_outlive_the_screen_that_it_was_given_for(show):
    def approve(_):
        page.evaluate("document.body.style.marginTop = '90px'")
        return True

    page, screen = show(PAGE, safeguards=guards(approve=approve))

    with pytest.raises(Refused, match="the screen changed"):
        screen.click("Delete account")
    assert page.evaluate("events") == []


def test_only_allowed_kinds_of_action_need_no_authorisation(show):
    page, screen = show(PAGE, safeguards=guards(allowed={"click"}))

    screen.click("Help")
    with pytest.raises(Refused, match="fill is not among the allowed"):
        screen.fill("Nickname", "Jo")
    with pytest.raises(Refused, match="shortcut is not among the allowed"):
        screen.guarded(guards()).press("ctrl+w")

    assert (page.evaluate("events"), page.input_value("input")) == (["Help"], "")


def test_a_dry_run_sends_nothing_and_says_what_would_need_approval(show, caplog):
    listen = "<script>onkeydown = onmousemove = onmousedown = onwheel = event => events.push(event.type)</script>"
    page, screen = show(PAGE + listen, safeguards=guards(dry_run=True))
    caplog.set_level("INFO", "pointat")

    screen.fill("Nickname", "Jo")
    screen.scroll()
    screen.click("Delete account")

    assert page.evaluate("events") == []
    assert "dry run; it would need approval" in caplog.messages[-1]


def test_actions_are_spaced_out_to_keep_to_the_rate(show, monkeypatch):
    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds

    monkeypatch.setattr(session, "time", clock := Clock())
    _, screen = show(PAGE, safeguards=Safeguards(actions_per_minute=6))

    screen.press("Tab", "Tab")
    screen.within((0, 0, 300, 300)).press("Tab")

    assert clock.now == 20


@pytest.mark.parametrize(
    ("words", "elements", "risk"),
    [
        ("tidy up", [("icon", "trash can", 100, 100)], 'the element says "trash"'),
        ("pay the bill", [("button", "Next", 100, 100)], 'the words say "pay"'),
        ("go on", [("button", "Place your order", 100, 100)], 'the element says "place order"'),
        ("OK", [("text", "Delete 3 files?", 20, 40), ("button", "OK", 100, 100)], 'the text beside it says "delete"'),
        ("", [("icon", "arrow", 100, 100), ("text", "Send", 160, 100)], 'the text beside it says "send"'),
        (
            "Yes",
            [("text", "Permanently?", 20, 40), ("button", "Yes", 100, 100)],
            'the text beside it says "permanently"',
        ),
        ("Cancel", [("text", "Delete 3 files?", 20, 40), ("button", "Cancel", 100, 100)], None),
        ("OK", [("button", "OK", 100, 100), ("button", "Delete", 900, 700)], None),
        ("Send to", [("input", "Send to", 100, 100)], None),
        ("Sender", [("link", "Sender and payload", 100, 100)], None),
    ],
)
def test_a_click_is_judged_on_its_words_its_element_and_its_question(words, elements, risk):
    assert risk_of_click(words, Point(140, 110), scene(*elements), RISKY_WORDS) == risk


def test_a_button_that_is_taken_for_a_field_is_still_risky_to_click():
    seen = Scene(1000, 800, 1, (Element(0, Box(100, 100, 180, 120), "input", "Delete", value="Delete"),))

    assert risk_of_click("tidy up", Point(140, 110), seen, RISKY_WORDS) == 'the element says "delete"'
    assert risk_of_click("tidy up", Point(140, 110), seen, RISKY_WORDS, filling=True) is None


@pytest.mark.parametrize(
    ("key", "in_field", "button", "risky"),
    [
        ("enter", True, "Send", True),
        ("enter", True, "Search", False),
        ("space", True, "Send", False),
        ("space", False, "Send", True),
        ("delete", True, "Search", False),
        ("delete", False, "Search", True),
        ("backspace", True, "Search", False),
        ("backspace", False, "Search", True),
    ],
)
def test_a_key_is_judged_on_what_it_may_set_off(key, in_field, button, risky):
    assert bool(risk_of_keys([key], scene(("button", button, 0, 0)), RISKY_WORDS, in_field=in_field)) == risky


@pytest.mark.parametrize("settings", [{"actions_per_minute": 0}, {"allowed": ["clik"]}, {"risky_words": "delete"}])
def test_senseless_safeguards_are_refused(settings):
    with pytest.raises(InputError):
        Safeguards(**settings)
