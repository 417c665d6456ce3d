"""The kinds of screen, each a function from a page to its markup."""

from collections.abc import Callable
from typing import NamedTuple

from pointat.synthetic.layouts import desktop, phone, plain, portal, web
from pointat.synthetic.page import Page
from pointat.synthetic.theme import Platform


class Layout(NamedTuple):
    name: str
    platform: Platform
    weight: int
    compose: Callable[[Page], str]


LAYOUTS = (
    Layout("window", "desktop", 15, desktop.window),
    Layout("menu", "desktop", 10, desktop.window_with_menu),
    Layout("dialog", "desktop", 15, desktop.window_with_dialog),
    Layout("desktop", "desktop", 5, desktop.workspace),
    Layout("calculator", "desktop", 1, desktop.calculator),
    Layout("dashboard", "web", 11, web.dashboard),
    Layout("table", "web", 8, web.records),
    Layout("form", "web", 9, web.forms),
    Layout("shop", "web", 3, web.shop),
    Layout("mail", "web", 3, web.mail),
    Layout("site", "web", 6, web.site),
    Layout("settings", "web", 4, web.settings),
    Layout("portal", "web", 7, portal.portal),
    Layout("start", "web", 3, portal.start_page),
    Layout("plain", "web", 14, plain.bare_page),
    Layout("phone", "mobile", 22, phone.app),
    Layout("launcher", "mobile", 4, phone.launcher),
)
