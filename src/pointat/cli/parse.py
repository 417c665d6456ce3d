"""`pointat parse`: every element of one or more screenshots."""

from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from pointat.cli.options import AsJson
from pointat.cli.outputs import plan_pictures, save_picture
from pointat.cli.palette import ROLE_COLOURS
from pointat.cli.terminal import EXIT_ERROR, console, coordinates, counted, print_error, print_json, printable, table
from pointat.core.errors import InputError
from pointat.core.scene import Element, Scene


def parse(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...", help="Screenshots: PNG, JPEG, WebP or BMP.")],
    as_json: AsJson = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Write a picture with the elements marked, or a folder of such pictures."),
    ] = None,
) -> None:
    """List every element. A bad file is reported without stopping the others, and the exit status is then 2."""
    pictures = [None] * len(images) if out is None else plan_pictures(out, [Path(image) for image in images])

    from pointat.cli.marks import mark_scene
    from pointat.core.screenshot import load_screenshot
    from pointat.finder import Finder

    finder = Finder()
    failed = False
    for image, picture in zip(images, pictures, strict=True):
        try:
            pixels = load_screenshot(image)
            scene = finder.parse(pixels)
            if picture is not None:
                save_picture(mark_scene(pixels, scene), picture)
        except InputError as error:
            print_error(str(error))
            failed = True
            continue
        if as_json:
            print_json({"image": image} | scene.to_dict())
        else:
            _print_scene(image, scene)
    if failed:
        raise typer.Exit(EXIT_ERROR)


def _print_scene(image: str, scene: Scene) -> None:
    facts = f": {scene.width}x{scene.height}, scale {scene.scale:.3g}, {counted(len(scene.elements), 'element')}"
    console().print(Text.assemble((printable(image), "bold"), facts), soft_wrap=True)
    if not scene.elements:
        return
    listing = table("id", "role", "box", "text", "state", numeric=["id"])
    for element in scene.elements:
        role = Text(element.role, ROLE_COLOURS[element.role])
        listing.add_row(str(element.id), role, coordinates(element.box), printable(element.text), _state(element))
    console().print("", listing, "")


def _state(element: Element) -> str:
    facts = []
    if element.value:
        facts.append(f'shows "{printable(element.value)}"')
    if element.checked is not None:
        facts.append("checked" if element.checked else "unchecked")
    if element.disabled:
        facts.append("disabled")
    return ", ".join(facts)
