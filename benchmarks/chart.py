#!/usr/bin/env python3
"""Draws docs/performance.svg from the JSON ratios in docs/performance.md: a bar for each query."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
TARGET = 20
LEFT, TOP, ROW, PIXELS_PER_TIME = 70, 28, 18, 16


def ratios() -> list[tuple[str, float]]:
    table = (DOCS / "performance.md").read_text().partition("| query |")[2].partition("\n\n")[0]
    rows = re.findall(r"^\| (\w+) \| [\d.]+ \| [\d.]+ \| ([\d.]+) \|", table, flags=re.M)
    return [(name, float(ratio)) for name, ratio in rows]


def bar(index: int, name: str, ratio: float) -> str:
    top, width = TOP + index * ROW, ratio * PIXELS_PER_TIME
    return (
        f'<text x="{LEFT - 6}" y="{top + 11}" text-anchor="end">{name}</text>'
        f'<rect x="{LEFT}" y="{top}" width="{width:.0f}" height="{ROW - 4}" fill="#2f6f9f"/>'
        f'<text x="{LEFT + width - 4:.0f}" y="{top + 11}" text-anchor="end" fill="#fff">{ratio:.1f}</text>'
    )


def chart(rows: list[tuple[str, float]]) -> str:
    width = LEFT + (max(TARGET, *(ratio for _, ratio in rows)) + 2) * PIXELS_PER_TIME
    height, aim = TOP + len(rows) * ROW + 20, LEFT + TARGET * PIXELS_PER_TIME
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}"'
            ' font-family="sans-serif" font-size="12">',
            '<rect width="100%" height="100%" fill="#fff"/>',
            f'<text x="{LEFT}" y="17" font-weight="bold">Flink\'s time over weir\'s, JSON</text>',
            f'<path d="M{aim} {TOP - 4}V{height - 18}" stroke="#c55" stroke-dasharray="4"/>',
            f'<text x="{aim}" y="{height - 5}" text-anchor="middle" fill="#c55">{TARGET} times</text>',
            *(bar(index, *row) for index, row in enumerate(rows)),
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    (DOCS / "performance.svg").write_text(chart(ratios()))
