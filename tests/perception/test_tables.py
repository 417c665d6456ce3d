import pickle

import pytest

from pointat import Box

HEADERS = ["Plant", "Sown", "Picked", "Bed"]
ROWS = [
    ["Runner bean", "140", "", "North"],
    ["Beetroot", "", "35", "South"],
    ["Sweet corn", "60", "48", ""],
    ["Pumpkin", "12", "27", "East"],
    ["Radish", "300", "", "West"],
]
LOOKS = {
    "grid": "td, th { border: 1px solid #999 }",
    "ruled": "td, th { border-bottom: 1px solid #8885 }",
    "striped": "tr:nth-child(even) { background: #8882 }",
    "bare": "",
    "figures to the right": "td:nth-child(2), td:nth-child(3) { text-align: right } th { border-bottom: 2px solid }",
}


def table(look, rows=ROWS, headers=HEADERS):
    lines = [("th", headers), *(("td", row) for row in rows)]
    body = "".join("<tr>" + "".join(f"<{tag}>{cell}" for cell in cells) for tag, cells in lines)
    style = "table { border-collapse: collapse } td, th { padding: 7px 22px; text-align: left }"
    return f"<style>{style} {LOOKS[look]}</style><table>{body}</table>"


def named(scene, text):
    return next(element for element in scene.elements if element.text == text)


def texts(elements):
    return [element.text for element in elements]


@pytest.fixture(scope="module")
def harvest(finder, shoot):
    return finder.parse(shoot("<h2>Harvest</h2>" + table("ruled")).png)


@pytest.mark.parametrize(("look", "scale", "dark"), [(look, 1, False) for look in LOOKS] + [("grid", 2, True)])
def test_a_table_is_read_with_its_empty_cells(finder, shoot, look, scale, dark):
    (found,) = finder.parse(shoot(table(look), scale=scale, dark=dark).png).tables

    assert (found.headers, found.rows) == (HEADERS, ROWS)


def test_an_element_knows_its_row_column_and_header(harvest):
    element = named(harvest, "48")

    assert [group.role for group in element.groups][:2] == ["row", "table"]
    assert texts(harvest.row_of(element)) == ["Sweet corn", "60", "48"]
    assert texts(harvest.column_of(element)) == ["35", "48", "27"]
    assert harvest.cell_of(element).header == "Picked"
    assert harvest.tables[0].title == "Harvest"


@pytest.mark.parametrize(
    ("start", "offset", "first"),
    [("Beetroot", 1, ["Sweet corn"]), ("Beetroot", -1, ["Runner bean"]), ("Runner bean", -1, []), ("Radish", 1, [])],
)
def test_the_rows_before_and_after_end_with_the_table(harvest, start, offset, first):
    assert texts(harvest.row_of(named(harvest, start), offset))[:1] == first


def test_a_scene_is_the_same_after_pickling(harvest):
    copy = pickle.loads(pickle.dumps(harvest))

    assert copy == harvest
    assert copy.to_dict() == harvest.to_dict()
    assert texts(copy.row_of(named(copy, "48"))) == ["Sweet corn", "60", "48"]


def test_json_gives_each_element_one_place_in_the_tree(finder, invoices):
    scene = finder.parse(invoices)
    groups = scene.to_dict()["groups"]

    assert sorted(at for group in groups for at in group["elements"]) == [x.id for x in scene.elements if x.group]
    assert all(group["parent"] is None or group["parent"] < at for at, group in enumerate(groups))
    assert scene.to_dict()["tables"][0]["headers"][2:4] == ["Due date", "Amount"]


@pytest.mark.parametrize("border", ["1px solid #ccc", "0"])
def test_a_row_of_two_lines_is_one_row(finder, shoot, border):
    people = [("Greta Lindqvist", "Away until Monday"), ("Omar Haddad", "In a meeting"), ("Mei Tanaka", "Working late")]
    people += [("Paulo Reis", "At the airport")]
    row = f'<div style="display:flex;align-items:center;width:420px;padding:12px 0;border-bottom:{border}">'
    body = "".join(
        f'{row}<div style="flex:1"><b>{name}</b><br><span style="color:#777">{note}</span></div>'
        "<button>Call</button></div>"
        for name, note in people
    )
    scene = finder.parse(shoot(body).png)

    assert sorted(texts(scene.row_of(named(scene, "In a meeting")))) == ["Call", "In a meeting", "Omar Haddad"]


def test_a_row_does_not_reach_into_another_pane(finder, shoot):
    pane = '<div style="border:1px solid #aaa;width:300px;height:200px;padding:12px">'
    pane += "<h3>{}</h3><p>{} <button>{}</button></div>"
    body = pane.format("Tracks", "Drum loop", "Mute") + pane.format("Effects", "Small hall", "Bypass")
    scene = finder.parse(shoot(f'<div style="display:flex;gap:16px">{body}</div>').png)

    assert texts(scene.row_of(named(scene, "Mute"))) == ["Drum loop", "Mute"]
    assert named(scene, "Bypass").groups[-1].title == "Effects"


def test_a_spreadsheet_names_its_cells_though_they_are_empty(finder, shoot):
    head = "<tr><th>" + "".join(f"<th>{letter}" for letter in "CDEFGH")
    rows = "".join(
        f"<tr><th>{row}" + "".join(f"<td id={x}{row}>{row * 37 if x < 'E' and row < 24 else ''}" for x in "CDEFGH")
        for row in range(21, 31)
    )
    style = "table { border-collapse: collapse } td, th { border: 1px solid #ccc; width: 80px; height: 22px }"
    shot = shoot(f"<style>{style} th {{ background: #eee; font-weight: normal }}</style><table>{head}{rows}</table>")
    (sheet,) = finder.parse(shot.png).tables

    assert sheet.role == "spreadsheet"
    assert [shot.at(sheet.cell(name).box.center) for name in ("C21", "f27", "H30")] == ["C21", "F27", "H30"]
    assert (sheet.cell("D22").text, sheet.cell("B22")) == ("814", None)


def test_a_calendar_knows_its_month_and_its_own_days(finder, shoot):
    days = [f'<span style="color:#aaa">{day}</span>' for day in (29, 30)]
    days += [f"<span id=day{day}>{day}</span>" for day in range(1, 32)]
    days += [f'<span style="color:#aaa">{day}</span>' for day in (1, 2)]
    names = "".join(f"<b>{name}</b>" for name in ("Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"))
    grid = "display:grid;grid-template-columns:repeat(7,46px);line-height:34px;text-align:center"
    shot = shoot(f'<p style="margin-left:110px">October 2024</p><div style="{grid}">{names}{"".join(days)}</div>')
    (calendar,) = finder.parse(shot.png).tables

    assert (calendar.role, calendar.title, calendar.headers[0]) == ("calendar", "October 2024", "Sun")
    assert [shot.at(calendar.cell(day).box.center) for day in ("1", "17", "30")] == ["day1", "day17", "day30"]
    assert Box(*calendar.box).contains(shot.boxes["day31"].center)
