"""Screens on which something else would pass for the element. No lesson may answer there."""

from functools import partial

import pytest

from tests.memory.conftest import STYLE, icon

PAGE = "<h3>Garden ledger</h3><p>Tomatoes are sown in March<p>Beans follow in May<p>Garlic goes in last"
LONG = "The report on seedlings and cuttings for the gardens, as agreed in draft {}"


@pytest.fixture
def page(shoot):
    return partial(shoot, size=(560, 320))


@pytest.fixture
def fooled(teach, pupil, ask):
    """Teaches the element with the id "it", and says whether the lesson then answers on another screen."""

    def attempt(words, taught, other):
        teach(words, "it", taught, action="long_press")
        assert ask(taught, words) == "it"
        result = pupil.find(other.png, words)
        return bool(result) and result.action == "long_press"

    return attempt


@pytest.mark.parametrize(
    ("label", "other"),
    [("Invoice", "Invoices"), (LONG.format("B"), LONG.format("E"))],
    ids=["a letter more", "one letter in a long line"],
)
def test_a_label_is_not_one_that_is_nearly_it(page, fooled, label, other):
    assert not fooled("my usual", *(page(f'{PAGE}<p><span id="it">{text}</span>') for text in (label, other)))


def test_an_answer_keeps_to_its_question(page, fooled):
    def dialog(question):
        return page(
            f'{PAGE}<p>Onions dry in August<div style="position: fixed; top: 110px; left: 230px; width: 260px;'
            'padding: 0 20px 20px; background: white; border: 1px solid #888; box-shadow: 0 3px 9px #888">'
            f'<h3>Are you sure?</h3><p>{question}</p><button>Cancel</button> <button id="it">Confirm</button></div>'
        )

    assert not fooled("seal the deal", dialog("The order will be sent today"), dialog("Every record will be erased"))


def test_a_lone_field_is_known_by_its_placeholder(page, fooled):
    def step(name):
        return page(f'{STYLE}{PAGE}<p><br><input id="it" placeholder="{name}"><p><button>Continue</button>')

    assert not fooled("what I know", step("Password"), step("Username"))


def test_a_name_in_small_letters_still_names_the_row(page, fooled):
    def row(name):
        return page(f"{STYLE}{PAGE}<table><tr><td>{name}<td>Open<td>{icon('spark', 'it')}</table>")

    assert not fooled("zap ada", row("Ada Lovelace"), row("Alan Turing"))


def test_a_name_in_a_side_list_does_not_stand_in_for_the_heading(page, fooled):
    def opened(number):
        names = "".join(f"<p>Invoice {each}" for each in (41, 42, 43))
        detail = f"<h2>Invoice {number}</h2><p>Seeds and compost</p>{icon('spark', 'it')}"
        return page(f'{STYLE}<div style="display: flex; gap: 160px"><div>{names}</div><div>{detail}</div></div>')

    assert not fooled("zap Invoice 42", opened(42), opened(41))


def test_an_everyday_icon_does_not_carry_its_lesson_to_another_page(page, fooled):
    bin_ = '<svg id="it" viewBox="0 0 24 24"><path d="M3 6h18M9 6V3h6v3M5 6l1 15h12l1-15M10 10v7M14 10v7"/></svg>'
    other = "<h3>Payroll</h3><p>Salaries leave on Friday<p>Two are still unsigned"

    assert not fooled("tidy the beds", *(page(f"{STYLE}{text}<p>{bin_}") for text in (PAGE, other)))


def test_a_heading_is_not_the_link_that_led_to_it(page, fooled):
    assert not fooled("sprouts", page(f'{PAGE}<p><a id="it">Seedlings</a>'), page(f"<h1>Seedlings</h1>{PAGE}"))


def test_an_icon_is_not_a_part_of_a_larger_one_in_its_place(page, fooled):
    def toolbar(more):
        drawing = f'<svg id="it" viewBox="0 0 24 24"><path d="M2 7h4l5-4v18l-5-4H2z{more}"/></svg>'
        return page(f"{STYLE}{PAGE}<nav>{icon('zork', 'zork')}{drawing}{icon('frob', 'frob')}</nav>")

    assert not fooled("hush", toolbar(""), toolbar("M16 8q3 4 0 8M19 4q6 8 0 16"))


@pytest.mark.parametrize(("veil", "dark"), [("#fffb", False), ("#000a", True)], ids=["pale", "dark theme"])
def test_what_lies_under_any_veil_is_not_found(app, teach, ask, veil, dark):
    teach("the frobnicator", "frob")
    cover = f'<div style="position: fixed; inset: 0; background: {veil}">'
    cover += '<div style="margin: 250px 30px 0 320px; padding: 8px 24px 24px; background: Canvas; border: 1px solid">'
    cover += "<h3>Are you sure?</h3><p>There is no way back</p><button>Cancel</button> <button>Erase</button>"

    assert ask(app(extra=cover, dark=dark), "the frobnicator") == "not_found"


def test_a_dialog_that_brings_a_button_of_the_same_name_is_left_to_the_finder(app, teach, pupil, finder):
    teach("Publish", "frob")
    dialog = '<div style="position: fixed; top: 280px; left: 320px; padding: 8px 24px 24px; border: 1px solid">'
    dialog += '<h3>Are you sure?</h3><p>Everyone will see it</p><button style="padding: 8px 16px">Publish</button>'
    png = app(extra=dialog).png

    assert pupil.find(png, "Publish") == finder.find(png, "Publish")


def test_a_role_word_that_is_part_of_a_name_is_not_dropped(app, teach, ask):
    teach("the new tab", "zork")
    teach("the frobnicator icon", "frob")

    assert ask(app(), "New") != "zork"
    assert ask(app(), "frobnicator") == "frob"
