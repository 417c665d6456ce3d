"""`pointat parse`: every element of a screenshot, or of a folder of them."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from pointat.cli.options import AsJson, Profile
from pointat.cli.outputs import plan_pictures, save_picture
from pointat.cli.palette import ROLE_COLOURS
from pointat.cli.progress import progress
from pointat.cli.terminal import EXIT_ERROR, console, coordinates, counted, print_error, print_json, printable, table
from pointat.core.errors import InputError
from pointat.core.scene import Element, Scene
from pointat.servers.batch.job import Job, Outcome
from pointat.servers.batch.journal import Journal
from pointat.servers.batch.listing import list_images

Report = Callable[[str], None]

_LOG_SECONDS = 10


def parse(
    names: Annotated[
        list[str], typer.Argument(metavar="IMAGE...", help="Screenshots (PNG, JPEG, WebP or BMP), or folders of them.")
    ],
    as_json: AsJson = False,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="A .jsonl file to write or to resume; or a picture with the elements marked, or a folder for such.",
        ),
    ] = None,
    profile: Profile = "fast",
    workers: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Processes for JSON Lines. The default is one a core.")
    ] = None,
    on_ray: Annotated[bool, typer.Option("--ray", help="Run on Ray Data: at RAY_ADDRESS, or else here.")] = False,
) -> None:
    """List every element. A bad file is reported without stopping the others, and the exit status is then 2."""
    failures = 0

    def report(message: str) -> None:
        nonlocal failures
        failures += 1
        print_error(message)

    job = Job(profile)
    as_json = as_json or on_ray or workers is not None or any(Path(name).is_dir() for name in names)
    is_batch = as_json if out is None else out.suffix.lower() == ".jsonl"
    if (on_ray or workers) and not is_batch:
        raise InputError("--ray and --workers write JSON Lines, not pictures: give --out a name that ends in .jsonl")
    images = list(list_images(names, report))
    if is_batch:
        _parse_batch(job, images, out, workers, on_ray, report)
    else:
        _parse_in_turn(job, images, out, as_json, report)
    if failures:
        raise typer.Exit(EXIT_ERROR)


def _parse_batch(
    job: Job, images: Sequence[str], out: Path | None, workers: int | None, on_ray: bool, report: Report
) -> None:
    from pointat.servers.batch.local import parse_locally
    from pointat.servers.batch.on_ray import parse_on_ray

    with ExitStack() as stack:
        write: Callable[[str], None] = partial(print, flush=True)
        left, parsed = images, 0
        if out is not None:
            journal = stack.enter_context(Journal(out, job.grounder))
            write, left = journal.add, journal.remaining(images)
        if left:
            outcomes = stack.enter_context(closing((parse_on_ray if on_ray else parse_locally)(job, left, workers)))
            advance = stack.enter_context(progress("Parsing", len(left), prints_results=out is None))
            for outcome in outcomes if console(stderr=True).is_terminal else _logged(outcomes, len(left)):
                (report if outcome.error else write)(outcome.error or outcome.line)
                parsed += not outcome.error
                advance()
    if out is not None:
        tally = f"{parsed} parsed, {len(images) - len(left)} already there, {len(left) - parsed} failed"
        console(stderr=True).print(f"{printable(out)}: {tally}", soft_wrap=True)


def _logged(outcomes: Iterable[Outcome], total: int) -> Iterator[Outcome]:
    """A long batch is run with no terminal, and its log should still say how far it has come."""
    logged = time.monotonic()
    for done, outcome in enumerate(outcomes, start=1):
        yield outcome
        if time.monotonic() - logged >= _LOG_SECONDS:
            logged = time.monotonic()
            print(f"Parsing: {done} of {total}", file=sys.stderr)


def _parse_in_turn(job: Job, images: Sequence[str], out: Path | None, as_json: bool, report: Report) -> None:
    pictures = [None] * len(images) if out is None else plan_pictures(out, [Path(image) for image in images])

    from pointat.cli.marks import mark_scene
    from pointat.core.screenshot import load_screenshot

    finder = job.finder(None)
    for image, picture in zip(images, pictures, strict=True):
        try:
            pixels = load_screenshot(image)
            scene = finder.parse(pixels)
            if picture is not None:
                save_picture(mark_scene(pixels, scene), picture)
        except InputError as error:
            report(str(error))
            continue
        if as_json:
            print_json(job.record(image, scene))
        else:
            _print_scene(image, scene)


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
