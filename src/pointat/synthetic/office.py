"""LibreOffice's commands, which name the icons of its themes."""

import re
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from pointat.synthetic.assets import debian_package

_NAME = "{http://openoffice.org/2001/registry}name"
_PACKAGES = ("common", "writer", "calc", "impress", "draw")


@cache
def command_labels() -> dict[str, tuple[str, ...]]:
    """The English labels and tooltips of each command, by its lower-case name."""
    return read_commands([path for name in _PACKAGES for path in registry_files(name)])


def registry_files(package: str) -> list[Path]:
    return sorted(debian_package(f"libreoffice-{package}").rglob("*.xcd"))


def read_commands(files: list[Path]) -> dict[str, tuple[str, ...]]:
    labels: dict[str, dict[str, None]] = {}
    for path in files:
        for node in ElementTree.parse(path).iter("node"):
            command = node.get(_NAME, "")
            if not command.startswith(".uno:"):
                continue
            texts = {prop.get(_NAME): prop.findtext("value") for prop in node.findall("prop")}
            for text in filter(None, (texts.get(key) for key in ("Label", "TooltipLabel", "ContextLabel"))):
                plain = re.sub(r"\(~.\)|~|\.\.\.|…", "", text).strip()
                labels.setdefault(command.removeprefix(".uno:").lower(), {})[plain] = None
    return {command: tuple(texts) for command, texts in labels.items()}
