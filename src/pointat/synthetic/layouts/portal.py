"""Portals and start pages: a wide search bar over many small links and captioned thumbnails."""

from pointat.synthetic import applications, content, pictures, searches, widgets
from pointat.synthetic.layouts import desktop
from pointat.synthetic.page import SPACER, Page, div, named


def portal(page: Page) -> str:
    rng = page.rng
    strip = div(
        "row bar small chrome ruled", widgets.links(page, 7, ink=""), SPACER, widgets.links(page, 5, ink="muted")
    )
    brand = widgets.heading(page, content.topic(rng).title(), 2)
    inner = brand, searches.wide(page), *widgets.tools(page, 2, 24, badges=0.5)
    header = div(f"row {rng.choice(('band', 'paper'))}", inner, style=f"padding:14px {rng.randint(2, 18)}%;gap:24px")
    sections = div(
        f"row bar {rng.choice(('band', 'ruled'))}", *(widgets.navigation(page, 7, 0, extras=0.2) for _ in range(2))
    )
    directory = div("col clip", [widgets.links(page, 4, ink="") for _ in range(12)], style="width:24%")
    shortcuts = applications.grid(page, 8, 1, rng.randint(32, 48)) if page.chance(0.5) else ""
    middle = div("col grow clip", shortcuts, thumbnails(page, rng.randint(4, 6), 4))
    side = div("col clip", headlines(page, 18), style="width:20%")
    body = div("split pad paper clip", rng.sample((directory, middle, side), 3), style="gap:18px")
    return (desktop.browser_chrome(page) if page.chance(0.4) else "") + strip + header + sections + body


def start_page(page: Page) -> str:
    rng = page.rng
    ground = rng.choice((f"color:#fff;{pictures.scenery(rng, 0.5)}", "color:#fff;background:#202124", ""))
    brand = div("centre", widgets.heading(page, content.topic(rng).title(), rng.uniform(2.5, 4.5)))
    shortcuts = applications.grid(page, rng.randint(5, 8), rng.randint(1, 3), rng.randint(36, 64))
    inner = (
        brand,
        div("row", searches.wide(page)),
        shortcuts,
        widgets.buttons(page, 2, "col") if page.chance(0.5) else "",
    )
    style = f"padding:5% {rng.randint(10, 30)}%;gap:20px;{ground}"
    return desktop.browser_chrome(page) + div("col grow clip paper", inner, style=style)


def thumbnails(page: Page, columns: int, rows: int) -> str:
    height, priced = page.rng.randint(56, 120), page.chance(0.5)

    def cell(name: str) -> str:
        note = page.text(content.price(page.rng) if priced else content.date(page.rng), "label", "muted small")
        with page.within(records=content.PRODUCTS):
            return div("col tight clip", pictures.photo(page, height), widgets.link(page, named(name), ""), note)

    names = content.names(page.rng, content.PRODUCTS, columns * rows)
    return div("grid", map(cell, names), style=f"grid-template-columns:repeat({columns},minmax(0,1fr));gap:10px")


def headlines(page: Page, count: int) -> list[str]:
    bullet, ink = page.glyph(page.rng.choice(("dot", "ring", "right"))), page.rng.choice(("", "link"))
    names = content.names(page.rng, content.PROJECTS, count)
    return [div("row snug", bullet, widgets.link(page, named(name), ink)) for name in names]
