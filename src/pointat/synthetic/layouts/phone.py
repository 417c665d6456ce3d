"""Phone screens."""

from pointat.synthetic import content, fields, pictures, staples, widgets
from pointat.synthetic.layouts import bodies, documents, overlays
from pointat.synthetic.lexicon import Control
from pointat.synthetic.page import SPACER, Page, div
from pointat.synthetic.theme import colour

_INDICATORS = (("wifi", "wi fi"), ("signal", "signal cellular alt", "cell signal full"), ("battery full", "battery"))


def app(page: Page) -> str:
    rng = page.rng
    lead = widgets.tool(page, rng.choice((staples.BACK, staples.BACK, staples.MENU)), 24)
    title = widgets.heading(page, content.topic(rng).title(), rng.uniform(1.1, 1.5))
    bar = div("row pad clip", lead, title, SPACER, widgets.tools(page, rng.randint(1, 3), 24))
    top = div(f"col tight {rng.choice(('band', 'paper', 'chrome'))}", _status_bar(page), bar)
    strip = rng.choice((_chips, _segments, _search))(page) if page.chance(0.7) else ""
    body = rng.choice((_settings, _settings, _settings, _form, _form, _inbox, _feed, _dialler))(page)
    markup = top + div("col tight grow clip paper", strip, body) + (_tab_bar(page) if page.chance(0.65) else "")
    if page.chance(0.3):
        place = (
            "right:18px;bottom:84px;--height:56px;--button-radius:28px;box-shadow:0 2px 6px #0006;border-radius:28px"
        )
        markup += div("float", widgets.tools(page, 1, 24, "button solid"), style=place, attributes=overlays.COVER)
    if page.chance(0.2):
        markup += overlays.web_dialog(page) if page.chance(0.6) else overlays.menu(page, None)
    return markup


def launcher(page: Page) -> str:
    rng, cells = page.rng, []
    for _ in range(4):
        for control in page.pick("command link", 6, pictured=True)[1]:
            icon, label = page.icon_for(control, 30), min(control.labels, key=len)
            plate = f"padding:12px;border-radius:16px;background:{colour(rng.uniform(0, 360), 0.7, 0.45)}"
            mark = page.target("item", control, label, icon.names if icon else ())
            caption = div("prose small", page.text(label))
            cells.append(
                div("col tight centre", div("row", page.icon(icon, 30), style=plate), caption, attributes=mark)
            )
    grid = div("grid pad", cells, style="grid-template-columns:repeat(4,minmax(0,1fr));align-items:start")
    return div(
        "col grow clip", _status_bar(page), _search(page), grid, style=f"color:#fff;{pictures.scenery(rng, 0.45)}"
    )


def _status_bar(page: Page) -> str:
    indicators = (page.icon(page.icon_for(Control("command", (), names, ()), 15), 15) for names in _INDICATORS)
    clock, charge = page.text(content.clock(page.rng)), page.text(f"{page.rng.randint(5, 100)}%")
    return div("row", clock, SPACER, indicators, charge, style="padding:5px 16px;font-size:13px;gap:5px")


def _chips(page: Page) -> str:
    group, controls = page.pick("tab radio link", 5)
    with page.within(group=group):
        return div("row pad clip", (widgets.button(page, control, "chip") for control in controls))


def _segments(page: Page) -> str:
    return div("pad", widgets.tabs(page, 3, page.rng.choice(("segmented spread", "spread"))))


def _search(page: Page) -> str:
    return div("row pad", fields.search(page))


def _settings(page: Page) -> str:
    rng, rows = page.rng, []
    size, rule, explained = rng.choice((0, 22, 24)), rng.choice(("", "ruled")), rng.choice((0, 0.6))
    for _ in range(3):
        group, controls = page.pick(rng.choice(("switch checkbox radio", "switch link", "link command")), 5)
        rows.append(div("item small", page.text(group.title, "heading", "bold", "color:var(--link)")))
        for control in controls:
            with page.within(group=group, section=group.title):
                if control.role not in fields.MARKS:
                    rows.append(
                        widgets.item(page, control, size=size, look=f"pad {rule}", after=page.glyph("chevron right"))
                    )
                    continue
                label = page.label(control)
                mark = fields.tick(page, control.role, page.target(control.role, control, label))
            detail = page.text(content.sentence(rng), "label", "muted small") * page.chance(explained)
            words = div("col tight grow clip", div("", page.text(label)), div("", detail))
            rows.append(div(f"item {rule}", page.icon(page.icon_for(control, size), size) * bool(size), words, mark))
    return div("col tight", rows, style="padding:0 6px;--item-pad:12px")


def _form(page: Page) -> str:
    forms = [fields.form(page, most, narrow=True)[1] for most in (5, 3)]
    return div("col pad", forms, widgets.buttons(page, 2, "col"), widgets.links(page, 2))


def _inbox(page: Page) -> str:
    return "".join(bodies.messages(page, 11, narrow=True))


def _feed(page: Page) -> str:
    def post() -> str:
        author = div("row", pictures.avatar(page, 34), page.text(content.person(page.rng), "label", "bold"))
        return (
            author + pictures.photo(page, 140) + div("row", widgets.tools(page, 4, 24)) + documents.paragraph(page, 1)
        )

    return div("col pad", post(), post())


def _dialler(page: Page) -> str:
    return div("col pad", widgets.heading(page, content.number(page.rng), 3), bodies.keypad(page))


def _tab_bar(page: Page) -> str:
    group, controls = page.pick("tab link", page.rng.randint(3, 5), pictured=True)
    captioned = page.chance(0.75)

    def tab(control: Control) -> str:
        icon, label = page.icon_for(control, 24), min(control.labels, key=len) if captioned else None
        mark = page.target("tab" if label else "tool", control, label, icon.names if icon else ())
        return div("tool stacked", page.icon(icon, 24), page.text(label, "tab") if label else "", attributes=mark)

    with page.within(group=group, series=page.series("tab")):
        return div("row tight spread chrome clip", map(tab, controls), style="font-size:11px;padding:6px 0")
