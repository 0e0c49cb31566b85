#!/usr/bin/env python3
"""Record the answers of .case files from Apache Flink, or print what Flink answers to a .sql file.

A case is run twice, and its answer is kept only if both runs agree. docs/testing.md has the format.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from changelog import Changelog
from engines import Flink, RefusedError

EXPECT = "=== expect\n"


class Case:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = path.read_bytes().decode()
        head, *rest = re.split(r"^=== (.+)\n", self.text, flags=re.M)
        self.sections = dict(zip(rest[::2], rest[1::2], strict=True))
        self.check = dict(re.findall(r"^-- (\w+): (.+)$", head, flags=re.M))["check"]

    def record(self, flink: Flink) -> None:
        answer = self._refusal(flink) if self.check == "error" else self._answer(flink)
        self.path.write_bytes((self.text.split(EXPECT)[0] + EXPECT + answer).encode())

    def _answer(self, flink: Flink) -> str:
        first, second = (Changelog.parse(self._run(flink)) for _ in range(2))
        if self.check == "table":
            first, second = first.settled(), second.settled()
        second.require_same_rows(first)
        if self.check == "changelog" and first != second:
            raise ValueError("two runs gave their rows in different orders")
        return str(first)

    def _refusal(self, flink: Flink) -> str:
        try:
            self._run(flink)
        except RefusedError as error:
            print(f"note {self.path}: {error}"[:400])
            return "refused\n"
        raise ValueError("ran, but should be refused")

    def _run(self, flink: Flink) -> str:
        with tempfile.TemporaryDirectory() as folder:
            for title, body in self.sections.items():
                if title.startswith("file "):
                    path = Path(folder, title.removeprefix("file "))
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(body.encode())
            script = self.sections.get("reference", self.sections["script"])
            return flink.run(script.replace("${DIR}", folder)).output


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="files, or folders of cases")
    parser.add_argument("--all", action="store_true", help="also cases that have an answer")
    args = parser.parse_args()

    files = [
        file for path in args.paths for file in (sorted(path.rglob("*.case")) if path.is_dir() else [path])
    ]
    failed = False
    with Flink(["-Xmx3g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"], timeout=90) as flink:
        for file in files:
            try:
                if file.suffix != ".case":
                    print(flink.run(file.read_text(encoding="utf-8")).output)
                elif not (case := Case(file)).sections.get("expect") or args.all:
                    case.record(flink)
            except (RefusedError, TimeoutError, ValueError) as error:
                failed = True
                print(f"FAIL {file}: {error}"[:400], flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
