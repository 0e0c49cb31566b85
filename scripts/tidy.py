#!/usr/bin/env python3
"""Run clang-tidy on all cores, skipping each file that has passed before in exactly its present form."""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-22"
ROOT = Path(__file__).resolve().parent.parent
PASSED = Path.home() / ".cache" / "weir" / "tidy"


@dataclass
class Unit:
    """A source file and the compiler's command for it, less the output."""

    file: Path
    command: list[str]

    def inputs(self) -> list[Path]:
        """The project's own files that decide what clang-tidy says about this one."""
        rule = subprocess.run([*self.command, "-MM", self.file], capture_output=True, text=True).stdout
        sources = [Path(word) for word in shlex.split(rule.replace("\\\n", ""))[1:]]
        configs = [folder / ".clang-tidy" for folder in self.file.parents]
        return [self.file, *sources, *filter(Path.exists, configs)]

    def fingerprint(self, version: bytes) -> str:
        digest = hashlib.sha256(version + shlex.join(self.command).replace(str(ROOT), "").encode())
        for path in self.inputs():
            digest.update(hashlib.sha256(path.read_bytes()).digest())
        return digest.hexdigest()


def units(build: Path) -> list[Unit]:
    entries = json.loads((build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]): shlex.split(entry["command"]) for entry in entries}
    return [Unit(file, command[: command.index("-o")]) for file, command in commands.items()]


def passes(unit: Unit, build: Path, version: bytes) -> bool:
    stamp = PASSED / unit.fingerprint(version)
    if stamp.exists():
        return True
    done = subprocess.run([TIDY, "-p", build, "--quiet", unit.file], capture_output=True, text=True)
    if done.returncode:
        print(done.stdout or done.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT], help="files or folders; all if none")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    args = parser.parse_args()

    PASSED.mkdir(parents=True, exist_ok=True)
    version = subprocess.check_output([TIDY, "--version"])
    chosen = [u for u in units(args.build) if any(u.file.is_relative_to(p.resolve()) for p in args.paths)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda unit: passes(unit, args.build, version), chosen))
    print(f"clang-tidy: {results.count(True)} files passed, {results.count(False)} failed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
