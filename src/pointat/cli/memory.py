"""`pointat memory`: teaching, and looking after a file of lessons."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pointat.cli.options import AsJson, parse_box
from pointat.cli.terminal import EXIT_NOT_FOUND, console, counted, print_json, printable, table
from pointat.core.errors import InputError

if TYPE_CHECKING:
    from pointat.memory import Lesson, Memory

app = typer.Typer(help="Teach elements that no model knows, and share the lessons.")

MemoryFile = Annotated[Path, typer.Argument(metavar="FILE", help="The memory file.")]


@app.command()
def teach(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The memory file. It is made if it is missing.")],
    image: Annotated[str, typer.Argument(metavar="IMAGE", help="A screenshot that shows the element.")],
    words: Annotated[str, typer.Argument(metavar="WORDS", help='What you call it, such as "the frobnicator".')],
    box: Annotated[str, typer.Option(metavar="L,T,R,B", help="A box round the element, in pixels. It may be loose.")],
    action: Annotated[str, typer.Option(metavar="NAME", help="What to do to it, such as double_tap.")] = "tap",
    label: Annotated[str | None, typer.Option(metavar="TEXT", help="Its accessibility text.")] = None,
    as_json: AsJson = False,
) -> None:
    """Teach one element. `pointat find --memory FILE` then knows it."""
    edges = parse_box(box, "--box")

    from pointat.core.screenshot import load_screenshot

    pixels = load_screenshot(image)  # A bad file is reported before a memory is made.

    from pointat.finder import Finder

    lesson = Finder(memory=file).remember(pixels, words, edges, action, label)
    if as_json:
        print_json(_summary(lesson))
    else:
        print(printable(f'lesson {lesson.id}: "{lesson.words}" is the {lesson.role} "{lesson.label}"'))


@app.command("list")
def list_lessons(file: MemoryFile, as_json: AsJson = False) -> None:
    """List the lessons, oldest first."""
    summaries = [_summary(lesson) for lesson in _existing(file)]
    if as_json:
        print_json(summaries)
        return
    print(counted(len(summaries), "lesson"))
    if summaries:
        listing = table(*summaries[0], numeric=["id", "successes", "failures"])
        for summary in summaries:
            listing.add_row(*map(printable, summary.values()))
        console().print("", listing)


@app.command()
def forget(
    file: MemoryFile,
    words: Annotated[list[str] | None, typer.Argument(metavar="[WORDS]...", help="Instructions to forget.")] = None,
    ids: Annotated[list[int] | None, typer.Option("--id", metavar="N", help="A lesson's id. Repeat for more.")] = None,
) -> None:
    """Erase lessons. Exits 1 if there was none to erase."""
    if not words and not ids:
        raise InputError("say what to forget: an instruction, or --id N")
    erased = _existing(file).forget(*words or (), *ids or ())
    print(f"forgot {counted(erased, 'lesson')}")
    raise typer.Exit(0 if erased else EXIT_NOT_FOUND)


@app.command()
def prune(
    file: MemoryFile,
    keep: Annotated[int | None, typer.Option(metavar="N", min=0, help="Keep at most this many lessons.")] = None,
    unused_days: Annotated[
        float | None, typer.Option(metavar="DAYS", min=0, help="Erase lessons that were not used for this long.")
    ] = None,
) -> None:
    """Erase expired and surplus lessons, and shrink the file."""
    memory = _existing(file)
    print(f"erased {counted(memory.prune(keep=keep, unused_days=unused_days), 'lesson')}, kept {len(memory)}")


@app.command()
def export(file: MemoryFile, out: Annotated[Path, typer.Argument(metavar="LESSONS.jsonl")]) -> None:
    """Write the lessons as text, one to a line."""
    if out.suffix.lower() not in (".jsonl", ".json"):
        raise InputError(f"cannot write {str(out)!r}: its name must end in .jsonl or .json")
    print(f"exported {counted(_existing(file).export_to(out), 'lesson')}")


@app.command("import")
def import_lessons(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The memory file. It is made if it is missing.")],
    source: Annotated[Path, typer.Argument(metavar="LESSONS.jsonl", exists=True, dir_okay=False)],
) -> None:
    """Add exported lessons. Those that the memory already has are merged."""
    from pointat.memory import Memory, records

    next(records.read_lessons(source), None)  # The wrong file is reported before a memory is made.
    memory = Memory(file)
    print(f"imported {counted(memory.import_from(source), 'lesson')}; the memory holds {len(memory)}")


def _existing(file: Path) -> "Memory":
    from pointat.memory import Memory

    if not file.exists():
        raise InputError(f"the memory {str(file)!r} does not exist")
    return Memory(file)


def _summary(lesson: "Lesson") -> dict[str, Any]:
    return {
        **{name: getattr(lesson, name) for name in ("id", "words", "role", "label", "action")},
        "source": "taught" if lesson.taught else "confirmed",
        "successes": lesson.successes,
        "failures": lesson.failures,
        "used": datetime.fromtimestamp(lesson.used).astimezone().isoformat(timespec="seconds"),
    }
