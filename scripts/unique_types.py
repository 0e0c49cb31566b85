#!/usr/bin/env python3
"""Refuse two types of one name in one namespace. The linker would silently use one's code for both."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# clang-format puts these, and only these, at the start of a line.
OPENING = re.compile(r"(?:inline )?namespace ?([\w:]*) \{$")
CLOSING = "}  // namespace"
DEFINITION = re.compile(r"(?:class|struct|enum class) (?:\[\[.*?\]\] )?(\w+)(?: final)?(?: :.*)? \{")


def linked_types(file: Path) -> Iterator[str]:
    namespaces: list[str] = []
    for line in file.read_text(encoding="utf-8").splitlines():
        if opening := OPENING.match(line):
            namespaces.append(opening[1])
        elif line.startswith(CLOSING):
            namespaces.pop()
        elif "" not in namespaces and (definition := DEFINITION.match(line)):
            yield "::".join([*namespaces, definition[1]])


def main() -> int:
    files: defaultdict[str, set[str]] = defaultdict(set)
    for name in sys.argv[1:]:
        for type_name in linked_types(Path(name)):
            files[type_name].add(name)
    clashes = {type_name: names for type_name, names in files.items() if len(names) > 1}
    for type_name, names in clashes.items():
        print(f"{type_name} is defined in {' and '.join(sorted(names))}", file=sys.stderr)
    return 1 if clashes else 0


if __name__ == "__main__":
    sys.exit(main())
