import numpy as np
import pytest

from pointat import Box
from pointat.core.scene import Text
from pointat.core.vocabulary import SORTS, STATES
from pointat.perception.labels import link_labels
from pointat.perception.pieces import Piece

FORM = """
<style>
  input[type=text], select { width: 220px; padding: 6px 8px; border: 1px solid #999; border-radius: 4px; font: inherit }
  button { padding: 7px 18px; font: inherit; margin-right: 12px }
  .switch { display: inline-block; width: 38px; height: 20px; border-radius: 10px; background: #1a73e8;
    vertical-align: middle }
  .switch::after { content: ""; display: block; width: 16px; height: 16px; margin: 2px 0 0 20px; border-radius: 8px;
    background: #fff }
</style>
<p>Full name: <input type=text id=name value="Ada Example">
<p>Email<br><input type=text id=email style="margin-top: 4px">
<p><input type=text id=coupon placeholder="Coupon code">
<p>Country: <select id=country><option>Portugal</select>
<p><input type=checkbox id=news checked> Send me news
<p><input type=checkbox id=gift> Gift wrap
<p><input type=radio id=post checked> By post <input type=radio id=courier style="margin-left: 30px"> By courier
<p>Dark mode &nbsp; <span class=switch id=dark></span>
<p><button id=order>Place order</button><button id=cancel disabled>Cancel</button>
"""


@pytest.fixture(scope="module")
def form(shoot):
    return shoot(FORM)


@pytest.fixture(scope="module")
def elements(finder, form):
    return {form.at(each.box.center): each for each in finder.parse(form.png).elements if each.role != "icon"}


@pytest.mark.parametrize(
    ("name", "role", "text", "checked"),
    [
        ("name", "input", "Full name:", None),
        ("email", "input", "Email", None),
        ("coupon", "input", "Coupon code", None),
        ("country", "dropdown", "Country:", None),
        ("news", "checkbox", "Send me news", True),
        ("gift", "checkbox", "Gift wrap", False),
        ("post", "radio", "By post", True),
        ("courier", "radio", "By courier", False),
        ("dark", "switch", "Dark mode", True),
        ("order", "button", "Place order", None),
    ],
)
def test_a_control_has_its_role_label_and_state(elements, name, role, text, checked):
    assert (elements[name].role, elements[name].text, elements[name].checked) == (role, text, checked)


def test_a_field_shows_its_value(elements):
    assert [elements[name].value for name in ("name", "email", "country")] == ["Ada Example", "", "Portugal"]


def test_a_greyed_button_is_disabled(elements):
    assert (elements["order"].disabled, elements["cancel"].disabled) == (False, True)


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("the Full name field", "name"),
        ("the Email field", "email"),
        ("type 'SAVE10' into the Coupon code field", "coupon"),
        ("Country dropdown", "country"),
        ("tick Gift wrap", "gift"),
        ("By courier", "courier"),
        ("turn off dark mode", "dark"),
    ],
)
def test_a_field_is_found_by_its_label_wherever_that_is(finder, form, words, name):
    assert form.at(finder.find(form.png, words).point) == name


def test_an_icon_is_named(finder, invoices):
    names = {element.text for element in finder.parse(invoices).elements if element.role == "icon"}

    assert {"save", "print", "undo", "zoom in", "zoom out", "settings", "delete"} <= names


@pytest.mark.parametrize(
    ("style", "dark"),
    [
        ("", False),
        ("", True),
        ("color: inherit", False),
        ("color: inherit; font-weight: bold; text-decoration: none", False),
    ],
)
def test_a_link_in_a_sentence_is_an_element_of_its_own(finder, shoot, style, dark):
    link = f'<a href=# id=link style="{style}">privacy notice</a>'
    shot = shoot(f"<p>Read the {link} before you send your order.</p>", dark=dark)

    assert shot.at(finder.find(shot.png, "the privacy notice link").point) == "link"
    assert "send your order" in " ".join(element.text for element in finder.parse(shot.png).elements)


@pytest.mark.parametrize(("lefts", "labelled"), [((40, 100, 160), False), ((100, 160), True), ((40, 100, 300), True)])
def test_a_menus_name_is_not_the_label_of_the_field_under_it(lefts, labelled):
    def piece(kind, *box):
        words = [Text("Insert", "own", (Box(*box),))] * (kind == "text")
        return Piece(np.array(box, np.float32), kind, np.zeros(len(SORTS)), np.zeros(len(STATES)), words)

    names, field = {left: piece("text", left, 0, left + 42, 15) for left in lefts}, piece("dropdown", 96, 22, 270, 48)

    link_labels([*names.values(), field], line=15)

    assert (names[100].holder is field) == labelled
