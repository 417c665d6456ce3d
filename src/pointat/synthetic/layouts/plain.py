"""Pages with little or no styling: a few controls on a bare ground, as in internal tools, kiosks and test fixtures."""

from collections.abc import Callable
from dataclasses import replace
from string import ascii_letters, digits

from pointat.synthetic import content, fields, widgets
from pointat.synthetic.layouts import bodies, desktop, documents, overlays
from pointat.synthetic.lexicon import Control
from pointat.synthetic.page import Page, div, named
from pointat.synthetic.theme import random_theme

_SIZES = ((220, 260), (360, 320), (480, 400), (640, 480), (800, 500), (800, 600), (900, 460), (1000, 700))


def bare_page(page: Page) -> str:
    rng = page.rng
    if page.chance(0.7):
        page.theme = random_theme(rng, "web", "native")
    if page.chance(0.12):  # Its spaces are as wide as other pages' gaps.
        page.use_font("mono", "mono")
        page.fonts["ui"] = page.fonts["mono"]
    page.width, page.height = rng.choice(_SIZES)
    blocks = [div("", block(page), style="max-width:100%") for block in rng.choices(_BLOCKS, k=rng.randint(1, 6))]
    style = f"padding:{rng.randint(2, 30)}px;gap:{rng.randint(3, 22)}px;align-items:flex-start"
    markup = div(
        "col grow clip paper", blocks, style=style + ";--ink:#000" * (not page.theme.dark and page.chance(0.6))
    )
    return markup + (overlays.web_dialog(page) if page.width > 600 and page.chance(0.2) else "")


def _word(page: Page) -> str:
    """A name, a code or a digit: such pages often label their controls with data."""
    rng = page.rng
    code = "".join(rng.choices(ascii_letters + digits, k=rng.randint(2, 7)))
    return rng.choice((code, code, content.topic(rng), content.city(rng), content.person(rng), rng.choice(digits)))


def _choices(page: Page) -> str:
    role, gap = page.rng.choice(("checkbox", "radio")), page.rng.randint(3, 8)

    leading, spaced = page.chance(0.3), page.rng.randint(2, 12)

    def row(name: str) -> str:
        target, disabled = page.target(role, named(name, role), name), page.chance(0.15)
        mark = fields.tick(page, role, target, page.chance(0.35), disabled=disabled)
        pair = mark, page.label_for(target, name, "muted" * (disabled and page.chance(0.7)))
        return div("row", pair[::-1] if leading else pair, style=f"gap:{gap}px")

    names = dict.fromkeys(_word(page) for _ in range(page.rng.randint(1, 6)))
    return div(page.rng.choice(("col", "row")), map(row, names), style=f"gap:{spaced}px {spaced + gap}px")


def _keys(page: Page) -> str:
    names = dict.fromkeys(_word(page) for _ in range(page.rng.randint(1, 4)))
    return div("row", (widgets.button(page, named(name)) for name in names))


def _blanks(page: Page) -> str:
    kind, width = page.rng.choice(("input", "input", "dropdown")), page.rng.randint(60, 240)
    boxes = (fields.frame(page, kind, _word(page) * (kind == "dropdown"), width=width) for _ in range(3))
    return div("col", list(boxes)[: page.rng.randint(1, 3)])


def _narrow_blanks(page: Page) -> str:
    """As for a code or a date. They are not much wider than a checkbox."""
    width = page.rng.randint(26, 60)
    boxes = (fields.frame(page, "input", "", width=width) for _ in range(page.rng.randint(1, 4)))
    return div("row", boxes, style=f"gap:{page.rng.randint(3, 16)}px")


def _text_area(page: Page) -> str:
    size = f"width:{page.rng.randint(page.width // 3, page.width - 40)}px;height:{page.rng.randint(70, 380)}px"
    bar = widgets.scroll_bar(page) * page.chance(0.5)
    return div("row tight framed", desktop.editor(page), bar, style=f"{size};align-items:stretch")


def _steppers(page: Page) -> str:
    boxes = (fields.frame(page, "spin", content.measure(page.rng), width=page.rng.randint(90, 140)) for _ in range(2))
    return div("col", boxes)


def _progress(page: Page) -> str:
    """It is a track with no thumb."""
    return f'<progress value="{page.rng.random():.2f}" style="width:{page.rng.randint(90, 260)}px"></progress>'


def _upright_sliders(page: Page) -> str:
    style = f"writing-mode:vertical-lr;direction:rtl;height:{page.rng.randint(80, 220)}px"
    shares = (page.rng.random() for _ in range(page.rng.randint(1, 4)))
    part = 'type="range" data-kind="slider" step="any" max="1"'
    sliders = (f'<input {part} value="{share}" data-fraction="{share}" style="{style}">' for share in shares)
    return div("row", sliders, style=f"gap:{page.rng.randint(12, 50)}px")


def _numbers(page: Page) -> str:
    first = page.rng.choice((0, 1, 1, 5))
    cells = (page.text(str(first + at)) for at in range(page.rng.randint(2, 9)))
    style = f"gap:{page.rng.randint(14, 50)}px;font-size:{page.rng.randint(11, 26)}px"
    return div(page.rng.choice(("row", "col")), cells, style=style)


def _form(page: Page) -> str:
    return div("", fields.form(page, 4, narrow=page.width < 400)[1], style=f"width:{min(page.width - 40, 420)}px")


def _table(page: Page) -> str:
    rows = bodies.table(page, page.rng.choice((2, 3, 4, 5, 8, 16)), narrow=page.chance(0.6))
    return div("", rows, style=f"--item-pad:{page.rng.randint(1, 10)}px")


def _links(page: Page) -> str:
    ink = "#9e9eff" if page.theme.dark else "#00e"
    row = widgets.links(page, 4, page.rng.choice(("row", "col")))
    return div("", row, style=f"--link:{ink};--underline:underline")


def _menu_bar(page: Page) -> str:
    """Its titles may be little further apart than words are."""
    return div("", desktop.menu_bar(page), style=f"--menu-pad:{page.rng.uniform(0.21, 0.6):.2f}em")


def _sliders(page: Page) -> str:
    def row(control: Control) -> str:
        label = page.label(control)
        mark = page.target("slider", control, label)
        return div("", page.label_for(mark, label)) + fields.slider(page, width, mark)

    width = page.rng.randint(100, 260)
    return div(
        "grid", map(row, page.pick("slider", page.rng.randint(1, 4))[1]), style="grid-template-columns:auto auto"
    )


def _two_line_tools(page: Page) -> str:
    look, pictured = page.rng.choice(("button", "tool")), page.chance(0.5)

    def tool(control: Control) -> str:
        label, icon = page.label(control), page.icon_for(control, 28) if pictured else None
        mark = page.target("button", control, label, icon.names if icon else ()) + f" {widgets.FRAME}" * (
            look == "button"
        )
        words = div("prose", page.text(label, "button"), style="width:min-content;line-height:inherit")
        style = "height:auto;min-width:0;flex-direction:column;gap:2px;padding:5px 10px"
        return div(f"{look} centre", page.icon(icon, 28), words, style=style, attributes=mark)

    return div(
        "row toolbar", map(tool, page.pick("command", 5, pictured=pictured)[1]), style="align-items:start;gap:6px"
    )


def _panes(page: Page) -> str:
    rng = page.rng
    size, strip = (
        f"width:{rng.randint(170, 280)}px;height:{rng.randint(110, 340)}px",
        rng.choice(("chrome", "band", "ruled", "")),
    )

    def pane(title: str) -> str:
        head = div(strip, page.text(title, "heading", "title" + " bold" * (not strip)), style="padding:5px 8px")
        with page.within(section=title):
            body = widgets.navigation(page, 4, 0) if page.chance(0.4) else ""
            return div(
                "col tight framed clip pane",
                head,
                div("col tight grow clip", body),
                div("pad", widgets.buttons(page, 2)),
                style=size,
            )

    return div("row", map(pane, dict.fromkeys(content.topic(rng).title() for _ in range(rng.randint(1, 3)))))


def _window(page: Page) -> str:
    page.theme = replace(page.theme, toolkit=page.rng.choice(("apple", page.theme.toolkit)))
    edited = div("row tight grow", desktop.editor(page), widgets.scroll_bar(page), style="align-items:stretch")
    body = edited if page.chance(0.4) else widgets.tabs(page, 4) + div("pad", _keys(page))
    inner = overlays.title_bar(page, content.title(page.rng)), body
    return div(
        "col window",
        inner,
        style=f"position:relative;width:{page.width - 70}px;min-height:{page.rng.randint(120, 300)}px",
    )


def _messages(page: Page) -> str:
    """What an application says of what it did: a line each, and no list."""
    lines = (
        page.rng.choice((content.sentence, content.status_line, content.title))(page.rng)
        for _ in range(page.rng.randint(1, 5))
    )
    return div(
        "col", (div("prose", page.text(line, "prose")) for line in lines), style=f"gap:{page.rng.randint(8, 18)}px"
    )


def _prompt(page: Page) -> str:
    ink = page.rng.choice(("link", "link underlined", "underlined", "underlined bold"))
    link = widgets.link(page, named(page.rng.choice((documents.echo(page), content.title(page.rng)))), ink)
    question = page.text(content.title(page.rng).capitalize() + page.rng.choice("?.:"), "prose")
    return div("prose", question, " ", link, style="white-space:nowrap")


_BLOCKS: tuple[Callable[[Page], str], ...] = (
    *(_choices, _form, _table, _keys) * 2,
    _table,
    _blanks,
    _narrow_blanks,
    *(_text_area, _sliders, _window) * 2,
    _steppers,
    _progress,
    _upright_sliders,
    _menu_bar,
    *(_two_line_tools, _prompt) * 2,
    _panes,
    _messages,
    lambda page: fields.swatches(page, page.rng.randint(2, 8)),
    lambda page: fields.frame(page, "input", "", width=page.rng.randint(180, 400), look="area"),
    lambda page: div("row", (bodies.calendar(page) for _ in range(page.rng.randint(1, 2))), style="gap:36px"),
    lambda page: div("row", bodies.sheet(page), style=f"width:{page.width - 60}px;height:300px;align-items:stretch"),
    _numbers,
    _links,
    bodies.keypad,
    lambda page: widgets.buttons(page, 4),
    lambda page: widgets.tabs(page, 4),
    lambda page: div("row", widgets.tools(page, 5, page.rng.choice((14, 16, 20, 24)))),
    lambda page: div("col", widgets.navigation(page, 4, 0)),
    lambda page: widgets.heading(page, content.title(page.rng), page.rng.uniform(1, 3.5)),
    lambda page: documents.paragraph(page, 1, linked=0.6),
    lambda page: page.text(_word(page), style=f"font-size:{page.rng.randint(9, 20)}px"),
)
