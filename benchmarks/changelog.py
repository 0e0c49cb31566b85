"""A query's result, as `weir run --output csv` writes it."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Self

Row = tuple[str | None, ...]
CELL = re.compile(r'(?:"((?:[^"]|"")*)"|([^,\n]*))(,|\n)')


@dataclass
class Changelog:
    header: Row
    changes: list[Row]

    @classmethod
    def parse(cls, text: str) -> Self:
        """RFC 4180, where an empty cell without quotes is NULL."""
        rows: list[Row] = []
        row: list[str | None] = []
        for match in CELL.finditer(text):
            quoted, bare, end = match.groups()
            row.append(quoted.replace('""', '"') if quoted is not None else bare or None)
            if end == "\n":
                rows.append(tuple(row))
                row = []
        return cls(rows[0], rows[1:])

    def settled(self) -> Self:
        """The table that the changes leave, as inserts."""
        table: Counter[Row] = Counter()
        for change in self.changes:
            insert = ("+I", *change[1:])
            table[insert] += 1 if change[0] in ("+I", "+U") else -1
            if table[insert] < 0:
                raise ValueError(f"retracts a row that is not there: {change}")
        return type(self)(self.header, list(table.elements()))

    def require_same_rows(self, expected: Self) -> None:
        if self.header != expected.header:
            raise ValueError(f"columns {self.header}, expected {expected.header}")
        want, got = Counter(expected.changes), Counter(self.changes)
        if want != got:
            raise ValueError(f"missing {list(want - got)[:2]}, unexpected {list(got - want)[:2]}")

    def __str__(self) -> str:
        return "".join(",".join(map(cell_text, row)) + "\n" for row in [self.header, *self.changes])


def cell_text(cell: str | None) -> str:
    if cell is None:
        return ""
    return cell if cell and not re.search('[,"\r\n]', cell) else '"' + cell.replace('"', '""') + '"'
