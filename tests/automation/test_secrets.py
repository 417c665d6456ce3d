import pytest
from hypothesis import given
from hypothesis import strategies as st

from pointat.automation.secrets import HIDDEN, Secrets, asks_for_secret


def keeping(*texts):
    secrets = Secrets()
    for text in texts:
        secrets.add(text)
    return secrets


@pytest.mark.parametrize(
    ("label", "asks"),
    [("Confirm password", True), ("PIN", True), ("API key", True), ("Shipping", False), ("Passenger", False)],
)
def test_a_label_tells_whether_its_field_is_secret(label, asks):
    assert asks_for_secret(label) == asks


@pytest.mark.parametrize(
    ("reading", "hidden"),
    [("MyPassword2024", True), ("Signed in with MyPassw0rd2O24.", True), ("Password", False), ("Your account", False)],
)
def test_a_misread_secret_is_hidden_and_its_label_is_not(reading, hidden):
    assert keeping("MyPassword2024\n").shown(reading) == (HIDDEN if hidden else reading)


@given(st.lists(st.text("AB.*\\(", min_size=1), min_size=1, max_size=3))
def test_no_secret_survives_in_a_message_even_as_python_quotes_it(texts):
    message = keeping(*texts).without(" ".join(f"{text} {text!r}" for text in texts))

    assert set(message.replace(HIDDEN, "")) <= set(" '")
