import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pointat.core.geometry import Box, Point

coordinates = st.floats(-10_000, 10_000)


def test_points_and_boxes_unpack_like_tuples():
    box = Box(10, 20, 40, 30)

    assert (*box, *box.center) == (10, 20, 40, 30, 24, 24)
    assert (box.width, box.height) == (30, 10)


@pytest.mark.parametrize(
    ("point", "inside"),
    [((10, 20), True), ((39, 29), True), ((39.9, 29.9), True), ((40, 25), False), ((25, 30), False), ((9, 25), False)],
)
def test_the_right_and_bottom_edges_are_exclusive(point, inside):
    assert Box(10, 20, 40, 30).contains(point) is inside


@pytest.mark.parametrize(
    ("box", "center"),
    [(Box(5, 5, 6, 6), Point(5, 5)), (Box(0, 0, 3, 3), Point(1, 1)), (Box(-4, -4, -1, -1), Point(-3, -3))],
)
def test_the_center_is_the_middle_pixel(box, center):
    assert box.center == center


@pytest.mark.parametrize(
    ("edges", "box"), [((0.4, 0.6, 9.6, 9.4), Box(0, 1, 10, 9)), ((3.1, 3.1, 3.2, 3.2), Box(3, 3, 4, 4))]
)
def test_around_rounds_to_at_least_one_pixel(edges, box):
    assert Box.around(*edges) == box


@settings(derandomize=True, deadline=None)
@given(coordinates, coordinates, coordinates, coordinates)
def test_every_rounded_box_holds_its_own_center(left, top, right, bottom):
    box = Box.around(left, top, right, bottom)

    assert box.contains(box.center)
