#!/usr/bin/env python3
"""Checks what the compiler says of code that misuses the templates. Takes the compiler and its flags."""

import re
import subprocess
import sys
from pathlib import Path


def main() -> int:
    source = Path(__file__).with_name("misuse.txt")
    command = [*sys.argv[1:], "-std=c++20", "-fsyntax-only", "-x", "c++", str(source)]
    said = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    errors = "\n".join(line for line in said.splitlines() if "error: static assertion failed" in line)
    missing = [text for text in re.findall(r"// says: (.*)", source.read_text()) if text not in errors]
    for text in missing:
        print(f"the compiler did not say: {text}")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
