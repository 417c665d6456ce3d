"""OSWorld-G, whose targets are boxes, polygons and refusals."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pointat.core.errors import InputError
from pointat.core.geometry import Box
from pointat.datasets.rows import Row, are_coordinates, quoted, read_array, read_json, required, required_text
from pointat.datasets.sample import Polygon, Sample
from pointat.datasets.targets import SIZED, closed_box, edges_in

_ORIGINAL = "OSWorld-G.json"


def read_osworld_g(path: Path) -> list[Sample] | None:
    """A folder stands for the original instructions. The set is named after the file that was read."""
    for file in (path, path / _ORIGINAL, path / "benchmark" / _ORIGINAL):
        if file.is_file() and file.match("OSWorld-G*.json"):
            return read_array(file, partial(_sample, file, _classifier(file.parent)))
    return None


def _sample(file: Path, categories_of: Callable[[Row], list[str]], row: Row, _: int) -> Sample:
    name, (bbox, polygon) = required_text(row, "id"), _target(row)
    return Sample(
        id=name,
        image=file.parent / "images" / required_text(row, "image_path"),
        instruction=required_text(row, "instruction"),
        bbox=bbox,
        polygon=polygon,
        set=file.stem,
        categories=tuple(dict.fromkeys(categories_of(row) + ["refusal"] * (bbox is None))),
    )


def _target(row: Row) -> tuple[Box | None, Polygon]:
    match required(row, "box_type"):
        case "refusal":
            return None, ()
        case "bbox":
            return closed_box(*edges_in(row, "box_coordinates", SIZED)), ()
        case "polygon":
            numbers = required(row, "box_coordinates")
            if not are_coordinates(numbers) or len(numbers) < 6 or len(numbers) % 2:
                raise InputError(f"a polygon must be x and y of three or more corners, not {quoted(numbers)}")
            xs, ys = numbers[::2], numbers[1::2]
            return closed_box(min(xs), min(ys), max(xs), max(ys)), tuple(zip(xs, ys, strict=True))
        case other:
            raise InputError(f'"box_type" must be "bbox", "polygon" or "refusal", not {quoted(other)}')


def _classifier(folder: Path) -> Callable[[Row], list[str]]:
    """Categories are listed by item, or else by the sorts of widget in each."""
    by_item, by_widget = folder / "classification_result.json", folder / "buckets.json"
    file = by_item if by_item.is_file() else by_widget
    listing = read_json(file) if file.is_file() else {}
    try:
        if file == by_item:
            ids = {name: {item["id"] for item in items} for name, items in listing["classified"].items()}
            return lambda row: [name for name in ids if row["id"] in ids[name]]
        widgets = {name: set(sorts) for name, sorts in listing.items()}
        return lambda row: [name for name in widgets if not widgets[name].isdisjoint(_widgets_of(row))]
    except (TypeError, KeyError, AttributeError):
        raise InputError(f"{str(file)!r} does not list the members of each category") from None


def _widgets_of(row: Row) -> list[str]:
    sorts = row.get("GUI_types") or []
    if not isinstance(sorts, list) or not all(isinstance(sort, str) for sort in sorts):
        raise InputError(f'"GUI_types" must be a list of names, not {quoted(sorts)}')
    return sorts
