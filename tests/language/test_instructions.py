import pytest
from hypothesis import given
from hypothesis import strategies as st

from pointat import Box, InputError, Target
from pointat.language.instructions import MAX_LENGTH, readings_of


def barest(query):
    return query.wordings[-1].text, query.wordings[-1].hint


@pytest.mark.parametrize(
    ("words", "name", "hint"),
    [
        ("Save", "Save", ""),
        ("Please click on the Save button.", "Save", "button"),
        ("double-click the trash can icon", "trash can", "icon"),
        ("the checkbox labelled Gift wrap", "Gift wrap", "checkbox"),
        ("Type 'cats' into the search bar", "search", "input"),
        ("turn on Wi-Fi", "Wi-Fi", "switch"),
        ("On the cart page, locate and click the Pay link to finish", "Pay", "link"),
        ("the checkbox", "", "checkbox"),
    ],
)
def test_the_name_is_taken_out_of_the_sentence(words, name, hint):
    assert barest(readings_of(words)[0].query) == (name, hint)


@pytest.mark.parametrize("words", ["New Tab", "Select All", "Open Recent", "Insert Row Above", "Last Page"])
def test_a_label_that_looks_like_grammar_is_also_read_whole(words):
    whole = readings_of(words)[0].query

    assert not whole.placed
    assert whole.wordings[0].text == words


@pytest.mark.parametrize(
    ("words", "name", "relation", "anchor"),
    [
        ("delete in the row of Invoice 42", "delete", "in_row_of", "Invoice 42"),
        ("Edit in the Fennel row", "Edit", "in_row_of", "Fennel"),
        ("the filter in the Price column", "filter", "in_column_of", "Price"),
        ("the star just to the left of Ann", "star", "left_of", "Ann"),
        ("the arrow right of the Font box", "arrow", "right_of", "Font"),
        ("Reset above Cancel", "Reset", "above", "Cancel"),
        ("the Apply button under Filters", "Apply", "below", "Filters"),
        ("the toggle next to Bluetooth", "", "near", "Bluetooth"),
        ("Close inside the Billing card", "Close", "inside", "Billing"),
    ],
)
def test_relations(words, name, relation, anchor):
    query = readings_of(words)[1].query
    ((found, other),) = query.relations

    assert (barest(query)[0], found, barest(other)[0]) == (name, relation, anchor)


@pytest.mark.parametrize(
    ("words", "nth", "zone"),
    [
        ("the third tab", 3, None),
        ("the 12th row", 12, None),
        ("the second to last Delete button", -2, None),
        ("search in the upper right corner", None, "top right"),
        ("the bottom-left icon", None, "bottom left"),
        ("the last checkbox in the dialog", -1, "overlay"),
    ],
)
def test_ordinals_and_zones(words, nth, zone):
    query = readings_of(words)[1].query

    assert (query.nth, query.zone) == (nth, zone)


@pytest.mark.parametrize("quotes", ['""', "''", "“”", "‘’"])
def test_nothing_inside_quotes_is_grammar(quotes):
    (reading,) = readings_of(f"click {quotes[0]}First item below the top button{quotes[1]}")

    assert [(each.text, each.exact) for each in reading.query.wordings] == [("First item below the top button", True)]


def test_a_target_is_one_reading_with_nested_anchors():
    target = Target("delete", role="icon", nth=2, below=Target("Paid", at="top"), inside=(0, 0, 9, 9))

    (reading,) = readings_of(target)

    relations = dict(reading.query.relations)
    assert (barest(reading.query), reading.query.nth) == (("delete", "icon"), 2)
    assert (relations["below"].zone, relations["inside"]) == ("top", Box(0, 0, 9, 9))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: " \n", "empty"),
        (lambda: "x" * (MAX_LENGTH + 1), "limit is 500"),
        (lambda: None, "words or a Target"),
        (Target, "words or a role"),
        (lambda: Target("a", nth=0), "counts from 1"),
        (lambda: Target("a", role="buton"), "role must be one of"),
        (lambda: Target("a", near=(1, 2)), "four numbers"),
    ],
)
def test_bad_words_are_refused(make, message):
    with pytest.raises(InputError, match=message):
        readings_of(make())


GRAMMAR = (
    "click the of in on to and row column first last 2nd top left right below between button tab ' \" , ( Save 42 's"
)


@given(
    st.text(min_size=1, max_size=80) | st.lists(st.sampled_from(GRAMMAR.split()), min_size=1, max_size=14).map(" ".join)
)
def test_any_words_have_a_plain_reading_and_few_others(words):
    if words.strip():
        readings = readings_of(words)

        assert not readings[0].query.placed
        assert len(readings) <= 12
        assert all(reading.query.wordings for reading in readings)
