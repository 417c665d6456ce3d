"""The controls that show no words, and what else the detector says of an element besides its role."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pointat import Box, Candidate, Target
from pointat.perception.sliders import share_of, thumb_at

SETTINGS = """
<style>td { padding: 7px 10px } input[type=range] { width: 220px }
  .swatch { display: inline-block; width: 24px; height: 24px; margin-right: 8px; border: 1px solid #888 }
  .spin { display: inline-flex; width: 90px; border: 1px solid #999; border-radius: 3px; padding: 0 0 0 8px;
    align-items: center; justify-content: space-between; height: 26px }
  .spin svg { width: 18px; height: 26px; border-left: 1px solid #bbb }
</style>
<table>
<tr><td>Zoom<td><input type=range id=zoom value=20>
<tr><td>Opacity<td><input type=range id=opacity value=85>
<tr><td>Upload<td><progress id=upload value=0.4></progress>
<tr><td>Copies<td><span class=spin id=copies>3<svg viewBox="0 0 18 26"><path
  d="M5 10l4-5 4 5zM5 16l4 5 4-5z"/></svg></span>
<tr><td>Title<td><input id=title style="width: 220px; padding: 4px">
<tr><td style="vertical-align: top">Remarks<td><textarea id=remarks style="width: 300px; height: 90px"></textarea>
</table>
<p><span class=swatch id=orange style="background: #f57c00"></span><span class=swatch id=purple
  style="background: #8e24aa"></span><span class=swatch id=teal style="background: #009688"></span>
"""
EDITOR = """
<style>.light { display: inline-block; width: 12px; height: 12px; border-radius: 6px; margin-right: 8px }</style>
<div style="width: 680px; border: 1px solid #bbb; border-radius: 9px; overflow: hidden; box-shadow: 0 8px 24px #0004">
<div style="background: #ececec; padding: 9px 12px; border-bottom: 1px solid #ccc"><span class=light id=close
  style="background: #ff5f57"></span><span class=light id=minimise style="background: #febc2e"></span><span class=light
  id=maximise style="background: #28c840"></span><b style="margin-left: 230px">Untitled</b></div>
<div style="display: flex; height: 340px"><div id=editor style="flex: 1; padding: 6px">{}</div>
<div id=bar style="width: 15px; background: #f1f1f1"><div style="margin: 30px 3px; height: 110px; border-radius: 5px;
  background: #b5b5b5"></div></div></div></div>
"""
CARET = '<div style="width: 1px; height: 17px; background: #000"></div>'


@pytest.fixture(scope="module")
def settings(shoot):
    return shoot(SETTINGS)


@pytest.fixture(scope="module")
def controls(finder, settings):
    return {settings.at(each.box.center): each for each in finder.parse(settings.png).elements if each.role != "icon"}


@pytest.mark.parametrize(
    ("name", "role", "subrole", "text"),
    [
        ("zoom", "slider", None, "Zoom"),
        ("opacity", "slider", None, "Opacity"),
        ("copies", "input", "stepper", "Copies"),
        ("title", "input", None, "Title"),
        ("remarks", "input", "text_area", "Remarks"),
        ("purple", "swatch", None, "purple"),
    ],
)
def test_a_control_has_its_role_and_its_label(controls, name, role, subrole, text):
    assert (controls[name].role, controls[name].subrole, controls[name].text) == (role, subrole, text)


def test_a_slider_has_its_value_and_a_progress_bar_is_none(controls):
    shares = {name: each.share for name, each in controls.items() if each.role == "slider"}

    assert shares == pytest.approx({"zoom": 0.2, "opacity": 0.85}, abs=0.03)


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("the Opacity slider", "opacity"),
        ("the first slider", "zoom"),
        ("the Title slider", None),
        ("the text area", "remarks"),
        ("the stepper", "copies"),
        ("the purple swatch", "purple"),
        ("the black colour swatch", None),
        (Target(role="swatch", nth=-1), "teal"),
        (Target(role="input", nth=1), "copies"),
    ],
)
def test_it_can_be_asked_for_by_its_sort(finder, settings, words, name):
    result = finder.find(settings.png, words)

    assert (bool(result), settings.at(result.point)) == (name is not None, name)


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("the editor", "editor"),
        ("the scroll bar", "bar"),
        ("close the window", "close"),
        ("minimize", "minimise"),
        ("maximize the window", "maximise"),
    ],
)
def test_the_parts_of_an_empty_window_can_be_named(finder, shoot, words, name):
    shot = shoot(EDITOR.replace("{}", CARET))

    assert shot.at(finder.find(shot.png, words).point) == name


def test_a_window_is_known_by_its_controls(finder, shoot):
    scene = finder.parse(shoot(EDITOR.replace("{}", CARET)).png)

    assert [each.text for each in scene.elements if each.subrole == "window_control"] == [
        "close",
        "minimise",
        "maximise",
    ]
    assert [(group.role, group.title) for group in scene.groups] == [("window", "Untitled")]


def test_the_lines_of_a_document_stay_things_to_click(finder, shoot):
    shot = shoot(EDITOR.replace("{}", "<div>Dear Ada,</div><br><div><span id=line>The parcel left today.</span></div>"))

    assert shot.at(finder.find(shot.png, "The parcel left today.").point) == "line"


def test_an_area_is_what_takes_the_click(finder, shoot):
    tabs = "".join(
        f'<span id={name} style="display: inline-block; padding: 9px 18px; border: 1px solid #ccc; border-bottom: 0;'
        f' border-radius: 5px 5px 0 0; background: {"#fff" if name == "Sharing" else "#e8e8e8"}">{name}</span>'
        for name in ("General", "Sharing", "Security")
    )
    shot = shoot(f'{tabs}<div style="width: 500px; height: 200px; border: 1px solid #ccc"></div>')
    best, tab = finder.find(shot.png, "Security").candidates[0], shot.boxes["Security"]

    assert best.area.width * best.area.height > max(
        0.5 * tab.width * tab.height, 1.5 * best.box.width * best.box.height
    )
    assert max(tab.margins_to(best.area)) <= 3
    assert Candidate.from_dict(best.to_dict()).area == best.area


@given(st.integers(60, 900), st.booleans(), st.floats(0, 1))
def test_a_thumb_is_read_back_where_it_was_put(length, upright, share):
    track = Box(40, 30, 56, 30 + length) if upright else Box(40, 30, 40 + length, 46)

    assert share_of(track, thumb_at(track, share, 15), 15) == pytest.approx(share, abs=0.02)


def test_a_short_menu_in_a_frame_is_not_one_control(finder, shoot):
    page = (Path(__file__).parents[2] / "examples" / "canvas" / "orders.html").read_text()
    opened = "<script>document.documentElement.style.margin = 0; filter = 'Overdue'; popup = fileMenu; paint()</script>"

    scene = finder.parse(shoot(page + opened, size=(720, 460)).png)

    assert [scene.element_at((48, y)).text for y in (52, 82)] == ["Reload", "Export"]
