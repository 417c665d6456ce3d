"""Pages with little or no styling: a few controls on a bare ground, as in internal tools, kiosks and test fixtures."""

from collections.abc import Callable
from string import ascii_letters, digits

from pointat.synthetic import content, fields, widgets
from pointat.synthetic.layouts import bodies, documents, overlays
from pointat.synthetic.page import Page, div, named
from pointat.synthetic.theme import random_theme

_SIZES = ((220, 260), (360, 320), (480, 400), (640, 480), (800, 600), (1000, 700))


def bare_page(page: Page) -> str:
    rng = page.rng
    if page.chance(0.7):
        page.theme = random_theme(rng, "web", "native")
    page.width, page.height = rng.choice(_SIZES)
    blocks = [div("", block(page), style="max-width:100%") for block in rng.choices(_BLOCKS, k=rng.randint(1, 6))]
    style = f"padding:{rng.randint(2, 30)}px;gap:{rng.randint(3, 22)}px;align-items:flex-start"
    markup = div(
        "col grow clip paper", blocks, style=style + ";--ink:#000" * (not page.theme.dark and page.chance(0.6))
    )
    return markup + (overlays.web_dialog(page) if page.width > 600 and page.chance(0.12) else "")


def _word(page: Page) -> str:
    """A name, a code or a digit: such pages often label their controls with data."""
    rng = page.rng
    code = "".join(rng.choices(ascii_letters + digits, k=rng.randint(2, 7)))
    return rng.choice((code, code, content.topic(rng), content.city(rng), content.person(rng), rng.choice(digits)))


def _choices(page: Page) -> str:
    role, gap = page.rng.choice(("checkbox", "radio")), page.rng.randint(3, 8)

    def row(name: str) -> str:
        mark = fields.tick(page, role, page.target(role, named(name, role), name), page.chance(0.25))
        return div("row", mark, page.text(name), style=f"gap:{gap}px")

    names = dict.fromkeys(_word(page) for _ in range(page.rng.randint(1, 6)))
    return div(page.rng.choice(("col", "col", "row")), map(row, names), style=f"gap:{page.rng.randint(2, 12)}px")


def _keys(page: Page) -> str:
    names = dict.fromkeys(_word(page) for _ in range(page.rng.randint(1, 4)))
    return div("row", (widgets.button(page, named(name)) for name in names))


def _blanks(page: Page) -> str:
    kind, width = page.rng.choice(("input", "input", "dropdown")), page.rng.randint(60, 240)
    boxes = (fields.frame(page, kind, _word(page) * (kind == "dropdown"), width=width) for _ in range(3))
    return div("col", list(boxes)[: page.rng.randint(1, 3)])


def _numbers(page: Page) -> str:
    first = page.rng.choice((0, 1, 1, 5))
    cells = (page.text(str(first + at)) for at in range(page.rng.randint(2, 9)))
    style = f"gap:{page.rng.randint(14, 50)}px;font-size:{page.rng.randint(11, 26)}px"
    return div(page.rng.choice(("row", "col")), cells, style=style)


def _form(page: Page) -> str:
    return div("", fields.form(page, 4, narrow=page.width < 400)[1], style=f"width:{min(page.width - 40, 420)}px")


def _table(page: Page) -> str:
    rows = bodies.table(page, page.rng.randint(3, 20), narrow=page.chance(0.7))
    return div("", rows, style=f"--item-pad:{page.rng.randint(1, 7)}px")


def _links(page: Page) -> str:
    ink = "#9e9eff" if page.theme.dark else "#00e"
    row = widgets.links(page, 4, page.rng.choice(("row", "col")))
    return div("", row, style=f"--link:{ink};--underline:underline")


_BLOCKS: tuple[Callable[[Page], str], ...] = (
    *(_choices, _form, _table, _keys) * 2,
    _blanks,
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
