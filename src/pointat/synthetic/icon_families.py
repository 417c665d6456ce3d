"""Openly licensed icon families with the names of their icons: Iconify sets, desktop themes and office themes."""

import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pointat.synthetic.assets import Split, debian_package, npm_package
from pointat.synthetic.office import command_labels

# The Iconify sets that applications mostly use, then the rest. A held-out set has no sibling in training.
_COMMON_SETS: dict[Split, str] = {
    "training": "ic mdi fa-solid fa6-solid fa6-regular fa bi lucide feather tabler ph ri fluent fluent-mdl2 ion "
    "heroicons carbon ant-design octicon codicon bx material-symbols",
    "calibration": "jam majesticons flowbite cil",
    "reserved": "iconoir mingcute tdesign gravity-ui",
}
_OTHER_SETS = (
    "solar mynaui iconamoon uil si gg basil pixelarticons akar-icons proicons typcn meteor-icons prime circum fe "
    "eos-icons humbleicons gridicons mi cuida weui hugeicons lets-icons mage stash lineicons wordpress "
    "icon-park-outline icon-park-solid lsicon ep charm quill bytesize rivet-icons nimbus formkit teenyicons clarity ix "
    "system-uicons radix-icons zondicons uiw codex ei garden pepicons-pop f7 pajamas fa-regular picon ooui oui nrk "
    "qlementine-icons la eva ci dashicons entypo foundation raphael icons8 bxs fontisto icomoon-free subway oi wpf "
    "simple-line-icons el vaadin grommet-icons whh zmdi ls topcoat fa6-brands bxl griddy-icons reicon glyphs "
    "mdi-light heroicons-outline heroicons-solid material-symbols-light vadivam struq matita at-icons"
)
_COLOUR_SETS = "flat-color-icons fluent-color icon-park marketeq glyphs-poly streamline-color devicon logos"
# The folder of each theme, and its Debian package.
_DESKTOP_THEMES: dict[Split, dict[str, str]] = {
    "training": {
        "Adwaita": "adwaita-icon-theme",
        "breeze": "breeze-icon-theme",
        "elementary-xfce": "elementary-xfce-icon-theme",
        "gnome": "gnome-icon-theme",
        "mate": "mate-icon-theme",
        "Numix": "numix-icon-theme",
        "oxygen": "oxygen-icon-theme",
        "Papirus": "papirus-icon-theme",
        "Tango": "tango-icon-theme",
        "Yaru": "yaru-theme-icon",
    },
    "calibration": {},
    "reserved": {"Faenza": "faenza-icon-theme"},
}
_OFFICE_THEMES: dict[Split, str] = {
    "training": "breeze colibre elementary karasa_jaga sifr",
    "calibration": "sukapura",
    "reserved": "",
}

_STYLE_WORDS = re.compile(r"(-(outlined?|filled|fill|solid|regular|sharp|o|alt\d?|f|sm|md|lg|symbolic|\d\d|0?\d))+$")
_THEME_PREFIX = re.compile(r"^(gtk|stock|gnome|xfce4?|kt|xsi)[-_]")
_THEME_SIZES = {"16", "22", "24", "32", "16x16", "22x22", "24x24", "32x32", "symbolic", "scalable"}
_THEME_SUBJECTS = {"actions", "places", "devices", "ui", "legacy", "categories"}
# Themes have thousands of application, file-type and status icons. These are the ones that every desktop shows.
_EVERYDAY = re.compile(
    r"(dialog-|audio-volume|preferences-(system|desktop)$|utilities-|accessories-|system-|help-|web-browser|firefox$"
    r"|google-chrome$|chromium$|internet-|(text|image|audio|video|package)-x-generic|x-office-|application-pdf|starred"
    r"|non-starred|user-trash|changes-|emblem-(system|shared|favorite|ok))"
)


@dataclass(frozen=True, slots=True)
class Icon:
    names: tuple[str, ...]
    """Lower-case plain words, the main name first."""
    svg: str | None = None
    png: bytes | None = None


@dataclass(frozen=True, slots=True)
class Family:
    source: str
    """"iconify", "desktop" or "office"."""
    key: str
    colour: bool
    """Its icons bring their own colours, made for a light ground. Otherwise they take `currentColor`."""
    common: bool

    @property
    def name(self) -> str:
        return f"{self.source}:{self.key}"

    def icons(self) -> list[Icon]:
        """Its icons, fetched on first use."""
        return _icons(self.source, self.key)


def families(split: Split) -> list[Family]:
    found = [Family("iconify", key, colour=False, common=True) for key in _COMMON_SETS[split].split()]
    found += [Family("desktop", key, colour=True, common=True) for key in _DESKTOP_THEMES[split]]
    found += [Family("office", key, colour=True, common=True) for key in _OFFICE_THEMES[split].split()]
    if split == "training":
        found += [Family("iconify", key, colour=False, common=False) for key in _OTHER_SETS.split()]
        found += [Family("iconify", key, colour=True, common=False) for key in _COLOUR_SETS.split()]
    return found


@cache
def _icons(source: str, key: str) -> list[Icon]:
    read = {"iconify": _iconify_icons, "desktop": _desktop_icons, "office": _office_icons}[source]
    return [icon for icon in read(key) if icon.names]


def _plain(names: Iterable[str]) -> tuple[str, ...]:
    words = (" ".join(re.findall(r"[a-z0-9]+", name.lower())) for name in names)
    return tuple(dict.fromkeys(filter(None, words)))


def _iconify_icons(key: str) -> Iterator[Icon]:
    collection: dict[str, Any] = json.loads((npm_package("@iconify/json") / "json" / f"{key}.json").read_bytes())
    suffixes = "|".join(sorted(filter(None, collection.get("suffixes", ())), key=len, reverse=True))
    prefixes = "|".join(filter(None, collection.get("prefixes", ())))
    style = re.compile(f"^({prefixes})-|-({suffixes})$")
    aliases = defaultdict(list)
    for alias, entry in collection.get("aliases", {}).items():
        if entry.keys() == {"parent"}:  # A flipped or turned alias is another picture.
            aliases[entry["parent"]].append(alias)
    for name, entry in collection["icons"].items():
        view = {"left": 0, "top": 0, "width": 16, "height": 16}
        box = " ".join(str(entry.get(edge, collection.get(edge, default))) for edge, default in view.items())
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}">{entry["body"]}</svg>'
        yield Icon(_plain(_unstyled(style.sub("", each)) for each in [name, *aliases[name]]), svg=svg)


def _unstyled(name: str) -> str:
    # In "heading-1" the number is the meaning; in "trash-2" it counts drawings.
    return name if re.match(r"(.*-)?(head(ing|er)|h|number|digit|numeric)-\d$", name) else _STYLE_WORDS.sub("", name)


def _desktop_icons(key: str) -> Iterator[Icon]:
    package = next(themes[key] for themes in _DESKTOP_THEMES.values() if key in themes)
    root = debian_package(package) / "usr/share/icons" / key
    names: dict[Path, list[str]] = defaultdict(list)
    for path in sorted(root.rglob("*.*g")):
        *folders, file = path.relative_to(root).parts
        name = _unstyled(_THEME_PREFIX.sub("", file.split(".")[0]).replace("_", "-"))
        wanted = _THEME_SUBJECTS.intersection(folders) or _EVERYDAY.match(name)
        if wanted and _THEME_SIZES.intersection(folders) and not re.search(r"\brtl\b|^folder-\w+-", name):
            # A link is another name for the same picture.
            names[path.resolve()].insert(len(names[path.resolve()]) if path.is_symlink() else 0, name)
    for path, known_as in names.items():
        if path.suffix == ".png" and path.is_file():
            yield Icon(_plain(known_as), png=path.read_bytes())
        elif path.suffix == ".svg" and path.is_file():
            yield Icon(_plain(known_as), svg=path.read_text(encoding="utf-8"))


def _office_icons(key: str) -> Iterator[Icon]:
    folder = debian_package(f"libreoffice-style-{key.replace('_', '-')}")
    with zipfile.ZipFile(next(folder.rglob(f"images_{key}.zip"))) as theme:
        users = {file: [file] for file in theme.namelist() if re.fullmatch(r"cmd/(sc_|lc_|32/)[^/]+\.png", file)}
        for link, file in re.findall(r"^(cmd/\S+) (cmd/\S+)$", theme.read("links.txt").decode(), re.MULTILINE):
            users.get(file, []).append(link)
        for file, used_as in users.items():
            commands = (re.sub(r"^cmd/(sc_|lc_|32/)|\.png$", "", each) for each in used_as)
            labels = (label for command in commands for label in command_labels().get(command, ()))
            yield Icon(_plain(labels), png=theme.read(file))
