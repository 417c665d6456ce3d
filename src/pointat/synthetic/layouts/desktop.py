"""Desktop applications, and the desktop itself."""

from pointat.synthetic import applications, content, fields, letters, pictures, staples, widgets
from pointat.synthetic.layouts import bodies, documents, overlays
from pointat.synthetic.page import SPACER, Page, div, named


def window(page: Page, *, menus: bool = False) -> str:
    rng, size = page.rng, page.rng.choice((16, 16, 16, 18, 20, 22, 24, 24, 24, 32))
    title = f"{content.file_name(rng)} {rng.choice('-—–')} {content.topic(rng).title()}"
    title_bar = _header_bar if page.theme.toolkit == "gtk" and page.chance(0.35) else overlays.title_bar
    top = [title_bar(page, title)] if page.chance(0.75) else []
    if menus or page.chance(0.85):
        top.append(menu_bar(page))
    if page.chance(0.1):
        top.append(widgets.tabs(page, 8))
    top += [toolbar(page, size) for _ in range(rng.choice((1, 1, 2, 2, 3)))]
    left = rng.choice((_rail, _side_list, _side_list, _tool_box))(page) if page.chance(0.65) else ""
    right = rng.choice((_rail, _inspector, _inspector))(page) if page.chance(0.45) else ""
    tabs = widgets.document_tabs(page, content.DOCUMENTS) if page.chance(0.4) else ""
    body = rng.choice(
        (
            documents.document,
            documents.code,
            documents.terminal,
            bodies.sheet,
            _file_list,
            _file_list,
            _icon_view,
            _canvas,
            editor,
        )
    )(page)
    centre = div("col tight grow clip", tabs, div("split", body, widgets.scroll_bar(page)))
    bottom = (_find_bar(page) if page.chance(0.3) else "") + (_status_bar(page) if page.chance(0.8) else "")
    return "".join(top) + div("split framed", left, centre, right) + bottom


def window_with_menu(page: Page) -> str:
    behind = window(page, menus=True)
    titles = [index for index, target in enumerate(page.targets) if target.role == "menu"]
    return behind + overlays.menu(page, page.rng.choice(titles) if page.chance(0.75) else None)


def window_with_dialog(page: Page) -> str:
    return window(page) + overlays.desktop_dialog(page)


def _header_bar(page: Page, title: str) -> str:
    """A title bar that holds the main commands, as GNOME's does."""
    look = page.rng.choice(("button", "button", ""))
    start = div("row joined", widgets.tools(page, 3, 16, look)), widgets.buttons(page, 1)
    end = *widgets.tools(page, 2, 16, look), widgets.glyph_tool(page, staples.MENU, "menu", f"{look or 'tool'} square")
    words, cross = (
        page.text(title, "heading", "bold title"),
        widgets.glyph_tool(page, staples.CLOSE, "close", subrole="close"),
    )
    return div("row bar ruled", start, SPACER, words, SPACER, end, cross, style="padding:6px;background:#8882")


def menu_bar(page: Page) -> str:
    usual = ("File", "Edit", "View", "Tools", "Help")
    titles = [title for title in staples.MENU_TITLES if page.chance(0.9 if title in usual else 0.3) or title == "File"]
    with page.within(series=page.series("menu")):
        marks = [page.target("menu", staples.MENU_TITLES[title], title) for title in titles]
    entries = zip(titles, marks, strict=True)
    return div("row menubar", (div("item", page.text(t, "menu_item", key=True), attributes=m) for t, m in entries))


def toolbar(page: Page, size: int) -> str:
    rng = page.rng
    style = rng.choices(("plain", "button", "beside", "stacked"), (72, 10, 9, 9))[0]
    pieces: list[str] = []
    lettered = style == "plain" and page.chance(0.45)
    for _ in range(rng.randint(4, 9) if style == "plain" else 3):
        if page.chance(0.17):
            pieces.append(fields.unlabelled(page))
        if lettered and page.chance(0.4):
            pieces += letters.tools(page, letters.FORMATTING, rng.randint(4, 8), size)
            lettered = False
        group, controls = page.pick("command checkbox radio", rng.randint(3, 7), pictured=True)
        for control in controls:
            state = rng.choices(("", "off", "pressed"), (85, 10, 5))[0]
            look = {"button": "button", "stacked": f"stacked {state}"}.get(style, state)
            caption = style == "stacked" or (style == "beside" and page.chance(0.7))
            with page.within(group=group):
                pieces.append(
                    widgets.tool(page, control, min(size, 18) if look == "button" else size, look, caption=caption)
                )
            if page.chance(0.13):
                pieces.append(page.glyph("down", rng.randint(9, 13), "split_button"))
        pieces.append(div("sep"))
    if page.chance(0.15):
        pieces += [SPACER, fields.search(page, 180)]
    return div("row bar toolbar" + " ruled" * page.chance(0.5), pieces)


def _rail(page: Page) -> str:
    size = page.rng.choice((16, 20, 24))
    return div("col bar toolbar edged", widgets.tools(page, 7, size), widgets.tools(page, 4, size), style="gap:2px")


def _tool_box(page: Page) -> str:
    size, columns = page.rng.choice((16, 22, 24)), page.rng.randint(2, 5)
    tools = [tool for _ in range(columns) for tool in widgets.tools(page, 7, size)]
    return div(
        "col bar toolbar edged", div("grid", tools, style=f"gap:1px;grid-template-columns:repeat({columns},auto)")
    )


def _side_list(page: Page) -> str:
    if page.chance(0.5):
        rows = bodies.tree(page, page.rng.randint(8, 20))
    else:
        rows = []
        for _ in range(page.rng.randint(2, 3)):
            title = content.topic(page.rng).title()
            folding = page.theme.tight or page.chance(0.3)
            rows += [
                div("item", widgets.expander(page, title) if folding else page.text(title, "heading", "muted bold"))
            ]
            rows += widgets.navigation(page, 6, 16)
    surface = page.rng.choice(("paper", "chrome"))
    return div(f"col tight side clip {surface}", rows, style=f"width:{page.rng.randint(160, 240)}px")


def _inspector(page: Page) -> str:
    tools = div("row flow tight", widgets.tools(page, 7, 16))
    groups = [fields.group_box(page, 4, narrow=page.chance(0.5)) for _ in range(2)]
    return div("col pad clip", groups[0], tools, groups[1], widgets.buttons(page, 2), style="max-width:340px")


def _file_list(page: Page) -> str:
    return div("grow clip paper", bodies.table(page, page.rng.randint(12, 34)))


def editor(page: Page) -> str:
    """A text area that fills the window, with little or nothing in it yet."""
    lines = [div("", page.text(content.sentence(page.rng), "value")) for _ in range(page.rng.choice((0, 0, 1, 3)))]
    caret = div("caret", style="width:1px;height:1.2em")
    return div("col tight grow clip paper bar", lines, caret, attributes='data-kind="input" data-subrole="text_area"')


def _icon_view(page: Page) -> str:
    cells = bodies.captioned_icons(page, page.rng.randint(24, 60), page.rng.choice((32, 48, 48, 64)), 108)
    return div("row flow pad grow clip paper", cells)


def _canvas(page: Page) -> str:
    picture = pictures.photo(page, page.rng.randint(180, 330), page.rng.randint(260, 440))
    controls = div("row", widgets.tools(page, 6, 24), fields.slider(page, 160), page.text(content.clock(page.rng)))
    return div("col centre grow clip", picture, controls, style="background:#8885")


def _find_bar(page: Page) -> str:
    cross = widgets.glyph_tool(page, staples.CLOSE, "close")
    steps = [widgets.button(page, control, pictured=0.5) for control in (staples.PREVIOUS, staples.NEXT)]
    if page.chance(0.6):
        options = letters.tools(page, letters.FINDING, 3, 16)
    else:
        options = [fields.option(page, control) for control in page.pick("checkbox", 2)[1]]
    return div("row bar", cross, fields.search(page, page.rng.choice((0, 220))), steps, options)


def _status_bar(page: Page) -> str:
    notes = [page.text(content.status_line(page.rng)) + div("sep") for _ in range(page.rng.randint(1, 4))]
    zoom = page.glyph("minus") + fields.slider(page, 100) + page.glyph("plus") if page.chance(0.4) else ""
    tools = widgets.tools(page, 3, 16) if page.chance(0.5) else []
    return div("row bar status", notes, SPACER, tools, zoom, page.text(content.status_line(page.rng)), style="gap:12px")


def browser_chrome(page: Page) -> str:
    tabs = widgets.document_tabs(page, content.PAGES)
    moves = [widgets.tool(page, control, 18) for control in (staples.BACK, staples.FORWARD, staples.RELOAD)]
    mark = page.target("input", staples.ADDRESS, None)
    lock = page.icon(page.any_icon(), 14)
    look = page.rng.choice(("search", "pill grey", "pill grey", "pill faint", "grey"))
    address = div("value", page.text(content.address(page.rng), "value"))
    star = widgets.tool(page, staples.FAVOURITE, 16) if page.has_icon(staples.FAVOURITE) else ""
    location = div(f"field grow {look}", lock, address, star, attributes=f'data-kind="input" {mark}')
    bar = div(
        "row bar paper ruled toolbar", moves, location, widgets.tools(page, 3, 18), widgets.tool(page, staples.MORE, 18)
    )
    return div("col tight t-folder", tabs, bar, style="font-size:13px;--height:30px;--gap:5px")


def workspace(page: Page, app: str | None = None) -> str:
    """A wallpaper with icons, a task bar and one window."""
    rng = page.rng
    if page.chance(0.6):
        entries = applications.entries(page, rng.randint(8, 16), rng.randint(32, 64))
        cells = [div("", entry, style="width:92px;margin-top:8px") for entry in entries]
    else:
        cells = bodies.captioned_icons(page, rng.randint(8, 20), rng.choice((32, 48)), 92)
    shortcuts = div("col flow grow clip", cells, style="color:#fff;text-shadow:0 1px 2px #000")
    start = widgets.button(page, named(rng.choice(("Start", "Applications", "Activities"))), "", pictured=0)
    if page.chance(0.7):
        running = [applications.dock(page, rng.randint(5, 12), rng.randint(32, 52))]
    else:
        running = widgets.tools(page, 7, rng.choice((22, 24, 32)))
    tray = *widgets.tools(page, 4, 16), page.text(content.clock(rng))
    bar = div(f"row bar {rng.choice(('band', 'chrome'))}", start, running, SPACER, tray)
    place = f"left:{rng.randint(24, 40)}%;top:{rng.randint(8, 14)}%;"
    size = "width:340px" if app else f"width:{rng.randint(52, 60)}%;height:{rng.randint(55, 76)}%"
    if app is None:
        body = rng.choice((documents.code, documents.terminal, _file_list, _icon_view))(page)
        app = overlays.title_bar(page, content.title(rng)) + menu_bar(page) + toolbar(page, 16) + div("split", body)
    ground = div("col tight grow", *rng.sample((shortcuts, bar), 2), style=pictures.scenery(rng, 0.5))
    return ground + div("col window", app, style=place + size, attributes=overlays.COVER)


def calculator(page: Page) -> str:
    display = div("row end pad paper framed", page.text(content.number(page.rng), "label", style="font-size:2em"))
    return workspace(page, overlays.title_bar(page, "Calculator") + div("col pad", display, bodies.keypad(page)))
