#!/usr/bin/env python3
"""Compile the `cpp` blocks of the manual against the library.

A block with `int main` is a program: it is run too, and must print the `text` block that follows it, if one
does. The other blocks of a page are compiled together, in their order.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```cpp\n(.*?)^```\n(?:\s*^```text\n(.*?)^```$)?", re.DOTALL | re.MULTILINE)
FLAGS = ["-std=c++20", "-Wall", "-Wextra", "-Werror", "-Wno-missing-field-initializers", f"-I{ROOT}/include"]


@dataclass
class Unit:
    code: str
    is_program: bool
    output: str | None = None


def units_of(page: Path) -> list[Unit]:
    text = page.read_text()
    programs, fragments = [], ""
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start(1)) + 1
        code = f'#line {line} "{page}"\n{block[1]}'
        if "int main" in code:
            programs.append(Unit(code, True, block[2]))
        else:
            fragments += code
    return programs + ([Unit(fragments, False)] if fragments else [])


def check(unit: Unit, compiler: list[str], libraries: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "block.cpp").write_text(unit.code)
        goal = ["-o", "block", *libraries] if unit.is_program else ["-fsyntax-only"]
        subprocess.run([*compiler, *FLAGS, "block.cpp", *goal], cwd=folder, check=True)
        if not unit.is_program:
            return
        printed = subprocess.check_output(["./block"], cwd=folder, text=True, timeout=60)
        if unit.output not in (None, printed):
            sys.exit(f"{unit.code.splitlines()[0]}: the program printed\n{printed}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", required=True, help="with the flags of the build")
    parser.add_argument("--library", type=Path, required=True)
    parser.add_argument("pages", nargs="*", type=Path, default=[ROOT / "README.md", *ROOT.glob("docs/*.md")])
    args = parser.parse_args()

    library = args.library.resolve()
    libraries = [str(library), f"-Wl,-rpath,{library.parent}", "-lboost_serialization", "-lcaf_core"]
    units = [unit for page in args.pages for unit in units_of(page)]
    if not units:
        sys.exit("no C++ was found")
    for unit in units:
        check(unit, args.compiler.split(), libraries)
    print(f"{len(units)} units passed")


if __name__ == "__main__":
    main()
