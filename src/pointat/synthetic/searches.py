"""The wide search bars of portals, shops and phones."""

from pointat.synthetic import content, fields, staples, widgets
from pointat.synthetic.page import Page, div


def wide(page: Page) -> str:
    """A bar that fills its row."""
    bar = page.rng.choice((_pill, _pill, _joined))(page)
    return div("row joined grow", bar, style=f"--height:{page.rng.randint(32, 50)}px")


def _box(page: Page, look: str, lead: str = "", tail: str = "") -> str:
    hint = page.rng.choice(("Search", "Search or type a URL", f"Search {content.topic(page.rng)}", ""))
    mark = page.target("input", staples.SEARCH, hint or None)
    words = div("value", page.text(hint, "value", "muted") if hint else "")
    return div(f"field grow {look}", lead, words, tail, attributes=f'data-kind="input" {mark}')


def _pill(page: Page) -> str:
    size = page.rng.choice((16, 20, 24))
    lens = page.icon(page.icon_for(staples.SEARCH, size), size) or page.glyph("search", size)
    tail = "".join(widgets.tools(page, page.rng.randint(1, 2), size)) if page.chance(0.55) else ""
    return _box(page, f"pill {page.rng.choice(('grey', 'white', 'faint'))}", lens * page.chance(0.8), tail)


def _joined(page: Page) -> str:
    scope = fields.frame(page, "dropdown", "All", width=84) if page.chance(0.55) else ""
    box = _box(page, page.rng.choice(("", "white", "keyed")))
    if page.chance(0.5):
        return scope + box + widgets.button(page, staples.SEARCH, "solid")
    tone = f"width:48px;--tone:{page.rng.choice(widgets.TONES)}"
    return scope + box + widgets.glyph_tool(page, staples.SEARCH, "search", "button square solid", tone)
