"""Tables as people save them. A layout names the columns that it needs, and this finds them in any such file.

`grids` turns bytes into rows of text, a `Layout` finds its header among them, and a `Sheet` reads what lies below.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from assay.model.errors import Unreadable
from assay.parsers.content import Content
from assay.parsers.draft import Draft, Parser, Source
from assay.parsers.sheet.grids import Grid, grids
from assay.parsers.sheet.rows import Row, Sheet, note_empty, read_rows
from assay.parsers.sheet.spelling import header_key

__all__ = ["Layout", "Row", "Sheet", "nearest_miss", "note_empty", "read_rows"]

_VERSION = "3"
# Every layout looks at the same grids, and opening a workbook is slow.
_GRIDS: WeakKeyDictionary[Content, list[Grid]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Layout:
    name: str
    columns: dict[str, list[str]]
    """Each column, and the headers that mean it, best first. Its own name comes first unless it is listed."""
    needs: list[set[str]]
    """A header matches if it has all the columns of any one of these."""
    dates: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    month_first_if: str | None = None
    """A header that only a publisher of US dates uses."""

    def find(self, header: list[str]) -> dict[str, int]:
        """The place of each of these columns that the header has."""
        keys = [header_key(cell) for cell in header]
        places = {}
        for column, names in self.columns.items():
            wanted = map(header_key, names if column in names else [column, *names])
            if key := next((key for key in wanted if key in keys), None):
                places[column] = keys.index(key)
        return places

    def missing(self, header: list[str]) -> set[str]:
        found = self.find(header).keys()
        return min((needed - found for needed in self.needs), key=len)

    def sheets(self, content: Content) -> list[Sheet]:
        """Every worksheet that has this layout or, of text, the reading that finds the most columns."""
        found = []
        for grid in _grids(content):
            if heading := next((row for row in grid.top if not self.missing(row[1])), None):
                found.append(Sheet(self, grid, *heading))
        if found and found[0].grid.separator:
            return [max(found, key=lambda sheet: len(sheet.columns))]
        return found

    def parser(self, version: str, read: Callable[[Draft, list[Sheet]], None]) -> Parser:
        def parse(source: Source) -> Iterator[Draft]:
            draft = Draft(source, self.name)
            read(draft, self.sheets(source.content))
            if not draft.outcomes.keys() - {"skipped"}:
                raise Unreadable(f"it has the header of a {self.name} table, but no row with a value")
            yield draft

        return Parser(self.name, f"{_VERSION}.{version}", lambda content: bool(self.sheets(content)), parse)


def nearest_miss(content: Content, layouts: list[Layout]) -> str | None:
    """Say what a table lacks, if it comes close to a layout."""
    rows = [cells for grid in _grids(content) for _, cells in grid.top]
    near = [(layout, cells) for layout in layouts for cells in rows if len(layout.find(cells)) >= 2]
    if not near:
        return None
    layout, header = max(near, key=lambda pair: len(pair[0].find(pair[1])))
    return f"a {layout.name} table also needs the column {', '.join(sorted(layout.missing(header)))}"


def _grids(content: Content) -> list[Grid]:
    if content not in _GRIDS:
        _GRIDS[content] = grids(content)
    return _GRIDS[content]
