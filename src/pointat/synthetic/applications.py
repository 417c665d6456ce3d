"""The large, colourful icons of applications, and the docks and grids that hold them."""

from pointat.synthetic.icon_families import Icon
from pointat.synthetic.page import Page, div, named
from pointat.synthetic.theme import colour


def tile(page: Page, icon: Icon | None, size: int, radius: str = "24%") -> str:
    """A glyph of the page's family on a disc or rounded square. Only the glyph is a part."""
    hue = page.rng.uniform(0, 360)
    bright = colour(hue, page.rng.uniform(0.6, 1), page.rng.uniform(0.4, 0.58))
    ground = page.rng.choice((bright, f"linear-gradient({colour(hue + 25, 0.9, 0.62)},{bright})"))
    ground, ink = ("#fff", bright) if page.chance(0.6 if page.family.colour else 0.2) else (ground, "#fff")
    return _plate(
        page.icon(icon, size * page.rng.uniform(0.52, 0.72)), size, radius, f"background:{ground};color:{ink}"
    )


def _plate(inner: str, size: int, radius: str, paint: str) -> str:
    style = f"width:{size}px;height:{size}px;border-radius:{radius};{paint}"
    return div("row centre vivid", inner, style=style) if inner else ""


def entries(page: Page, count: int, size: int, *, captioned: bool = True) -> list[str]:
    """Up to `count` applications in one style, each an icon that may stand over its name."""
    rng, radius = page.rng, page.rng.choice(("50%", "24%", "24%", "12%"))
    drawn = []
    if page.chance(0.4):
        for _ in range(max(1, count // 5)):
            for control in page.pick("command link", min(count, 6), pictured=True)[1]:
                icon = page.icon_for(control, size)
                drawn += [(control, icon, tile(page, icon, size, radius))] if icon else []
    else:
        plated, emblems = page.chance(0.3), page.emblems()
        for emblem in rng.sample(emblems, min(count, len(emblems))):
            picture = page.icon(emblem, size * (0.66 if plated else 1), colour=True)
            picture = _plate(picture, size, radius, "background:#fff" * plated)
            drawn.append((named(emblem.names[0].title()), emblem, picture))
    cells = []
    for control, icon, picture in drawn[:count]:
        label = min(control.labels, key=len) if captioned else None
        mark = page.target("item" if label else "tool", control, label, icon.names)
        caption = div("prose small", page.text(label), style="overflow-wrap:anywhere") if label else ""
        cells.append(div("col centre", picture, caption, style="gap:4px", attributes=mark))
    return cells


def grid(page: Page, columns: int, rows: int, size: int) -> str:
    style = f"grid-template-columns:repeat({columns},minmax(0,1fr));align-items:start;gap:14px 4px"
    return div("grid pad", entries(page, columns * rows, size), style=style)


def dock(page: Page, count: int, size: int) -> str:
    ground = page.rng.choice(("none", "#fff5", "#0008", "#222"))
    style = f"background:{ground};padding:8px;gap:{page.rng.randint(6, 20)}px;border-radius:{page.rng.randint(0, 22)}px"
    return div("row spread clip", entries(page, count, size, captioned=False), style=style)
