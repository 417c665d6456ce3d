"""Whether the cells of tables are in the right rows and columns."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator

from pointat.core.scene import Scene, Table
from recipes.captures.screens import Node, Screen

_FEWEST = 2


def cell_outcomes(screen: Screen, scene: Scene) -> Iterator[tuple[str, bool]]:
    """Only tables that show words in two rows and two columns count."""
    tables: dict[Node | None, list[Node]] = defaultdict(list)
    for node in screen.elements:
        if node.role == "cell" and node.lines and None not in (node.row, node.column) and "covered" not in node.states:
            tables[next((each for each in screen.ancestors(node) if each.role == "table"), None)].append(node)
    for cells in tables.values():
        rows, columns = [cell.row for cell in cells], [cell.column for cell in cells]
        if min(len(set(rows)), len(set(columns))) >= _FEWEST:
            seen_rows, seen_columns = zip(*(_place_of(cell, scene) for cell in cells), strict=True)
            for both in zip(_agreeing(rows, seen_rows), _agreeing(columns, seen_columns), strict=True):
                yield "table cells in the right row and column", all(both)


def _place_of(node: Node, scene: Scene) -> tuple[Hashable, Hashable]:
    element = scene.element_at(node.lines[0].box.center)
    cell = element and scene.cell_of(element)
    if not cell:
        return None, None
    table = id(next(group for group in element.groups if isinstance(group, Table)))
    return (table, cell.row), (table, cell.column)


def _agreeing(true: list[Hashable], seen: tuple[Hashable, ...]) -> list[bool]:
    """Rows are numbered from wherever the view starts, so each true one is paired with one that was seen."""
    pairs: dict[Hashable, Hashable] = {}
    for (ours, theirs), _ in Counter(zip(true, seen, strict=True)).most_common():
        if theirs is not None and ours not in pairs and theirs not in pairs.values():
            pairs[ours] = theirs
    return [theirs is not None and pairs.get(ours) == theirs for ours, theirs in zip(true, seen, strict=True)]
