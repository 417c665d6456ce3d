import pytest

from pointat import Box, Element, InputError, NotFound, Scene
from pointat.servers.mcp.ids import point_of

BIN = 0


def scene(row="Invoice 42", icon="delete", shift=0, holds="", clock="12:59", far="Page 1"):
    things = [
        (Box(900 + shift, 100, 920 + shift, 120), "icon", icon),
        (Box(10, 100, 90, 120), "text", row),
        (Box(800, 100, 860, 120), "text", "Sent"),
        (Box(800, 140, 860, 160), "text", "Sent"),
        (Box(900, 60, 960, 80), "text", clock),
        (Box(300, 100, 500, 120), "input", "Note", holds),
        (Box(10, 600, 90, 620), "text", far),
    ]
    return Scene(1000, 700, 1.0, tuple(Element(number, *each) for number, each in enumerate(things)))


@pytest.mark.parametrize(
    "change", [{}, {"shift": 2}, {"holds": "typed"}, {"clock": "1:00"}, {"far": "Page 2"}, {"row": "lnvoice 42"}]
)
def test_an_id_outlives_changes_that_leave_it_the_same_thing(change):
    assert point_of(BIN, scene(), scene(**change)) == (909, 109)


@pytest.mark.parametrize("change", [{"row": "Invoice 43"}, {"row": "Receipt 42"}, {"icon": "edit"}, {"shift": 30}])
def test_an_id_is_void_when_something_else_may_be_there(change):
    with pytest.raises(NotFound, match="parse again"):
        point_of(BIN, scene(), scene(**change))


@pytest.mark.parametrize(("number", "listed"), [(0, None), (-1, scene()), (7, scene())])
def test_an_id_must_have_been_listed(number, listed):
    with pytest.raises(InputError):
        point_of(number, listed, scene())
