"""What a screen holds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

from pointat.core.colors import Paint
from pointat.core.geometry import NO_MARGINS, Box, Margins
from pointat.core.json_shapes import ElementJson, GroupJson, SceneJson, TableJson
from pointat.core.vocabulary import SORTS, STATES, Color, GroupRole, Role, Subrole, TextSource

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from pointat.core.arrays import Floats, Indices

PANES: tuple[GroupRole, ...] = ("window", "dialog", "menu", "sidebar", "pane", "card")
"""The groups that have an edge of their own."""
_ROWS = ("header", "row")
_CHANCES = (*SORTS, *STATES, *get_args(Subrole))


class Text(NamedTuple):
    """Words that speak for an element."""

    string: str
    source: TextSource
    boxes: tuple[Box, ...]
    """One for each line."""
    legible: bool = True
    """False where there is writing that could not be read. `string` has U+FFFD in its place."""
    lines: tuple[str, ...] = ()
    """What each line says, if there are several."""
    clear: bool = False
    """Whether the reader had no doubt of any character."""


class Glyph(NamedTuple):
    """What the icon network makes of a picture."""

    vector: "Floats"
    """A unit vector, close to those of icons that look alike."""
    guesses: "Indices"
    """The concepts that it may show, likeliest first."""
    chances: "Floats"


@dataclass(frozen=True, slots=True)
class Element:
    """One thing on a screen."""

    id: int
    """Its place in `Scene.elements`."""
    box: Box
    role: Role
    text: str
    """What it says. An icon's text is its name, and a field's is its label."""
    value: str | None = None
    """What an input or a drop-down shows inside it, which may be a placeholder."""
    checked: bool | None = None
    """None unless it is a checkbox, a radio button or a switch."""
    disabled: bool = False
    _: KW_ONLY
    subrole: Subrole | None = None
    """An input may be a "text_area" or a "stepper", and an icon an "expander", a "window_control" or, like a button, a
    "split_button"."""
    share: float | None = None
    """How far along a slider is, from 0 at the left or the bottom to 1."""
    selected: bool = False
    """Whether it is the current tab, a pressed tool or the like, or lies in a selected row."""
    focused: bool = False
    color: Color | None = None
    """That of its fill, or else of its ink. A picture has none."""
    covered: bool = False
    """Whether it lies behind a modal dialog, where a click would not reach it."""
    cut: bool = False
    """Whether its text ends in an ellipsis because it did not fit."""
    placeholder: bool = False
    """Whether its value is only a placeholder."""
    group: "Group | None" = field(default=None, repr=False, compare=False)
    """The innermost that it lies in."""
    # What perception knows beyond its verdict is for ranking and memory, and stays out of repr, comparison and JSON.
    texts: tuple[Text, ...] = field(default=(), repr=False, compare=False)
    chances: Mapping[str, float] = field(default_factory=dict, repr=False, compare=False)
    """The probability of each of `SORTS`, of `STATES` and of the subroles."""
    glyph: Glyph | None = field(default=None, repr=False, compare=False)
    """For an icon, and for a lone letter that may be one."""
    caption: int | None = field(default=None, repr=False, compare=False)
    """For an icon, the id of the text or button that stands with it as one control."""
    holder: int | None = field(default=None, repr=False, compare=False)
    """The id of the field that an icon lies in, or that a text labels."""
    paint: Paint | None = field(default=None, repr=False, compare=False)
    margins: Margins = field(default=NO_MARGINS, repr=False, compare=False)

    @property
    def area(self) -> Box:
        """All that takes the click, such as the whole of a tab or a menu item. `box` hugs what is drawn."""
        return self.box.with_margins(self.margins)

    @property
    def groups(self) -> "tuple[Group, ...]":
        """All that it lies in, from the innermost outwards: a row, its table, a pane, a window."""
        return (self.group, *self.group.groups) if self.group else ()

    def could_be(self, color: str) -> bool:
        """Whether a colour word could fairly describe it. A hue between two words answers to both."""
        return self.paint.could_be(color) if self.paint else color == self.color

    def to_dict(self) -> ElementJson:
        return {
            "id": self.id,
            "box": self.box,
            "area": self.area,
            "role": self.role,
            "subrole": self.subrole,
            "text": self.text,
            "value": self.value,
            "share": self.share,
            "checked": self.checked,
            "disabled": self.disabled,
            "selected": self.selected,
            "focused": self.focused,
            "color": self.color,
            "covered": self.covered,
            "cut": self.cut,
            "placeholder": self.placeholder,
        }


@dataclass(frozen=True)
class Group:
    """Elements that belong together. Making one makes it the `group` of each of its children."""

    role: GroupRole
    title: str
    """Its heading, or "". A row goes by its first text, and a calendar by its month."""
    box: Box
    children: "tuple[Group | Element, ...]" = field(repr=False, hash=False)
    """In reading order."""
    covered: bool = False
    group: "Group | None" = field(default=None, repr=False, compare=False, kw_only=True)
    """The one that it lies in."""

    def __post_init__(self) -> None:
        for child in self.children:
            object.__setattr__(child, "group", self)

    @property
    def groups(self) -> "tuple[Group, ...]":
        """All that it lies in, from the innermost outwards."""
        return (self.group, *self.group.groups) if self.group else ()

    @cached_property
    def elements(self) -> tuple[Element, ...]:
        """All that lie in it, at any depth."""
        nested = (child.elements if isinstance(child, Group) else (child,) for child in self.children)
        return tuple(element for elements in nested for element in elements)

    def walk(self) -> "Iterator[Group]":
        """It, and then every group within it."""
        yield self
        for child in self.children:
            if isinstance(child, Group):
                yield from child.walk()


class Cell(NamedTuple):
    box: Box
    text: str
    """The words in it. Icons and checkboxes add none."""
    elements: tuple[Element, ...]
    row: int
    """Its place in `Table.cells`, or -1 in the header."""
    column: int
    header: str = ""
    """That of its column."""
    name: str = ""
    """In a spreadsheet "D7", and "D" or "7" for a header. In a calendar "12", for the days of its own month."""


@dataclass(frozen=True, kw_only=True)
class Table(Group):
    """A table, a spreadsheet or a calendar. Its children are its header, if it has one, and its rows."""

    header_cells: tuple[Cell, ...] = field(repr=False, hash=False)
    cells: tuple[tuple[Cell, ...], ...] = field(repr=False, hash=False)
    """Row by row, the empty ones too."""

    @property
    def headers(self) -> list[str]:
        """Empty if it has none."""
        return [cell.text for cell in self.header_cells]

    @property
    def rows(self) -> list[list[str]]:
        """The text of each cell, with "" for an empty one."""
        return [[cell.text for cell in row] for row in self.cells]

    def cell(self, name: str) -> Cell | None:
        """The one with this `Cell.name`."""
        return next((cell for cell in self.all_cells() if name and cell.name == name.upper()), None)

    def all_cells(self) -> Iterator[Cell]:
        return (cell for row in (self.header_cells, *self.cells) for cell in row)

    def to_dict(self) -> TableJson:
        return {"title": self.title, "box": self.box, "headers": self.headers, "rows": self.rows}


@dataclass(frozen=True)
class Scene:
    """Every element of one screenshot, in reading order."""

    width: int
    height: int
    scale: float
    """The display scale, estimated from the size of the text."""
    elements: tuple[Element, ...]
    _: KW_ONLY
    groups: tuple[Group, ...] = field(default=(), repr=False)
    """The top of the tree. An element may lie in none."""
    line_height: float = field(default=15.0, repr=False, compare=False)
    """That of the usual line of text, which is the unit of all distances."""
    rules: tuple[Box, ...] = field(default=(), repr=False, compare=False)
    """The long straight lines and edges that are no control's own."""

    @cached_property
    def all_groups(self) -> tuple[Group, ...]:
        """Every group, each after the one that it lies in."""
        return tuple(group for top in self.groups for group in top.walk())

    @cached_property
    def tables(self) -> tuple[Table, ...]:
        """The groups that are tables, spreadsheets or calendars."""
        return tuple(group for group in self.all_groups if isinstance(group, Table))

    @cached_property
    def panels(self) -> tuple[Box, ...]:
        """The boxes of the cards, dialogs, menus, panes and tables, smallest first."""
        boxes = (group.box for group in self.all_groups if group.role in PANES or isinstance(group, Table))
        return tuple(sorted(boxes, key=lambda box: box.width * box.height))

    def element_at(self, point: tuple[float, float]) -> Element | None:
        """The smallest element under a point."""
        holders = (element for element in self.elements if element.box.contains(point))
        return min(holders, key=lambda element: element.box.width * element.box.height, default=None)

    def row_of(self, element: Element, offset: int = 0) -> tuple[Element, ...]:
        """The elements of its row, itself among them; or of the row `offset` later, if there is one.

        Outside tables and lists, a row is what is level with it, in its pane and not across a rule.
        """
        row = _row_group(element)
        if row and row.group:
            rows = [each for each in row.group.children if isinstance(each, Group) and each.role in _ROWS]
            at = next(at for at, each in enumerate(rows) if each is row) + offset
            return rows[at].elements if 0 <= at < len(rows) and (not offset or rows[at].role == "row") else ()
        peers = self._loose.get(id(_pane(element)), [])
        level = self._level_with(element, peers)
        for _ in range(abs(offset)):
            nearest = _next_line(level, peers, downwards=offset > 0)
            if nearest is None:
                return ()
            level = self._level_with(nearest, peers)
        return level

    def cell_of(self, element: Element) -> Cell | None:
        """None outside a table."""
        return self._cells.get(element.id)

    def column_of(self, element: Element) -> tuple[Element, ...]:
        """The elements of its table's column, without the header. It is empty outside a table."""
        cell, table = self.cell_of(element), next((each for each in element.groups if isinstance(each, Table)), None)
        return tuple(each for row in table.cells for each in row[cell.column].elements) if cell and table else ()

    def texts(self) -> Iterator[tuple[Element, Text]]:
        """Every text, with the element that it speaks for. A label comes twice: as itself, and for its field."""
        return ((element, text) for element in self.elements for text in element.texts)

    @cached_property
    def boxes(self) -> "Floats":
        """Like its other arrays, it has a row for each element, and must not be changed."""
        return _array([element.box for element in self.elements], "float32").reshape(-1, 4)

    @cached_property
    def captions(self) -> "Indices":
        """Each element's `caption`, or -1."""
        return _array([-1 if each.caption is None else each.caption for each in self.elements], "intp")

    @cached_property
    def holders(self) -> "Indices":
        """Each element's `holder`, or -1."""
        return _array([-1 if each.holder is None else each.holder for each in self.elements], "intp")

    def chances(self, *names: str) -> "Floats":
        """(elements, names): the probabilities of these sorts and states."""
        return self._chances[:, [_CHANCES.index(name) for name in names]]

    def to_dict(self) -> SceneJson:
        places = {id(group): at for at, group in enumerate(self.all_groups)}
        return {
            "width": self.width,
            "height": self.height,
            "scale": self.scale,
            "elements": [element.to_dict() for element in self.elements],
            "groups": [_group_json(group, places.get(id(group.group))) for group in self.all_groups],
            "tables": [table.to_dict() for table in self.tables],
        }

    @cached_property
    def _chances(self) -> "Floats":
        rows = [[element.chances.get(name, 0) for name in _CHANCES] for element in self.elements]
        return _array(rows, "float32").reshape(-1, len(_CHANCES))

    @cached_property
    def _loose(self) -> dict[int, list[Element]]:
        """The elements that are in no row, by the identity of their pane."""
        loose = defaultdict(list)
        for each in self.elements:
            if not _row_group(each):
                loose[id(_pane(each))].append(each)
        return loose

    @cached_property
    def _cells(self) -> dict[int, Cell]:
        return {each.id: cell for table in self.tables for cell in table.all_cells() for each in cell.elements}

    def _level_with(self, element: Element, peers: list[Element]) -> tuple[Element, ...]:
        ours = element.box
        near = [rule for rule in self.rules if rule.top < ours.bottom and rule.bottom > ours.top]
        level = (each for each in peers if _are_level(ours, each.box))
        return tuple(each for each in level if not any(_parts(rule, ours, each.box) for rule in near))


def _row_group(element: Element) -> Group | None:
    return next((group for group in element.groups if group.role in _ROWS), None)


def _pane(element: Element) -> Group | None:
    return next((group for group in element.groups if group.role in PANES), None)


def _are_level(first: Box, second: Box) -> bool:
    overlap = min(first.bottom, second.bottom) - max(first.top, second.top)
    return 2 * overlap >= min(first.height, second.height)


def _parts(rule: Box, first: Box, second: Box) -> bool:
    (ax, ay), (bx, by), (x, y) = first.center, second.center, rule.center
    if rule.height > rule.width:
        return min(ax, bx) < x < max(ax, bx) and rule.top <= min(ay, by) and max(ay, by) < rule.bottom
    return min(ay, by) < y < max(ay, by) and rule.left <= min(ax, bx) and max(ax, bx) < rule.right


def _next_line(row: Sequence[Element], peers: list[Element], *, downwards: bool) -> Element | None:
    """The nearest element that lies straight above or below a row."""
    boxes = [each.box for each in row]
    left, right = min(box.left for box in boxes), max(box.right for box in boxes)
    in_line = (each for each in peers if each.box.left < right and each.box.right > left)
    if downwards:
        below = (each for each in in_line if each.box.center.y >= max(box.bottom for box in boxes))
        return min(below, key=lambda each: each.box.top, default=None)
    above = (each for each in in_line if each.box.center.y < min(box.top for box in boxes))
    return max(above, key=lambda each: each.box.bottom, default=None)


def _group_json(group: Group, parent: int | None) -> GroupJson:
    return {
        "role": group.role,
        "title": group.title,
        "box": group.box,
        "covered": group.covered,
        "parent": parent,
        "elements": [child.id for child in group.children if isinstance(child, Element)],
    }


def _array(rows: Sequence[object], dtype: str) -> "NDArray[Any]":
    import numpy as np  # Importing pointat must not load it.

    return np.array(rows, dtype)
