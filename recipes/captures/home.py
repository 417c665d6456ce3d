"""A home folder of made-up documents and of settings that give a visit its look."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from PIL import Image, ImageDraw

from recipes.captures.visits import Visit

SKELETON = Path(__file__).with_name("skeleton")

GTK_SETTINGS = """[Settings]
gtk-theme-name={theme}
gtk-icon-theme-name={visit.icons}
gtk-font-name={visit.font} 10
gtk-cursor-blink=false
gtk-enable-animations=false
gtk-print-backends=file,lpr
"""
KDE_SETTINGS = """[General]
font={visit.font},10
[Icons]
Theme={visit.icons}
[KDE]
widgetStyle=Fusion
CursorBlinkRate=0
"""
KDE_DARK_COLOURS = "".join(
    f"[Colors:{part}]\nBackgroundNormal={ground}\nBackgroundAlternate={ground}\nForegroundNormal=239,240,241\n"
    for part, ground in {"Window": "42,46,50", "Button": "49,54,59", "View": "27,30,32"}.items()
)


def furnish(home: Path, visit: Visit) -> None:
    documents, config = home / "Documents", home / ".config"
    shutil.copytree(SKELETON / "Documents", documents)
    shutil.copytree(SKELETON / "config", config)
    for folder in ("Holiday photos", "Receipts 2023", "Receipts 2024", "Seed catalogues"):
        (documents / folder).mkdir()
    with closing(sqlite3.connect(documents / "nursery.db")) as database:
        database.executescript((documents / "nursery.sql").read_text(encoding="utf-8"))
    _print_to_pdf((documents / "minutes.txt").read_text(encoding="utf-8"), documents / "minutes.pdf")

    (config / "gtk-3.0").mkdir()
    gtk = GTK_SETTINGS.format(visit=visit, theme="Adwaita-dark" if visit.dark else "Adwaita")
    (config / "gtk-3.0" / "settings.ini").write_text(gtk, encoding="utf-8")
    kde = KDE_SETTINGS.format(visit=visit) + (KDE_DARK_COLOURS if visit.dark else "")
    (config / "kdeglobals").write_text(kde, encoding="utf-8")


def _print_to_pdf(text: str, path: Path) -> None:
    page = Image.new("L", (1240, 1754), "white")
    ImageDraw.Draw(page).multiline_text((120, 120), text, font_size=26, spacing=14)
    page.save(path, resolution=150, save_all=True, append_images=[page] * 3)
