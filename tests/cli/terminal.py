"""The `weir` program in a real terminal: a tmux server of its own."""

import os
import re
import select
import shlex
import subprocess
import tempfile
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

PATIENCE_SECONDS = 30


def width(text: str) -> int:
    """In terminal cells."""
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text
    )


class Terminal:
    """Runs a command in `folder`. After it, the screen tells its status and whether the tty is as it was."""

    def __init__(self, folder: Path, command: list[str], columns: int = 80, lines: int = 24) -> None:
        self._own_folder = Path(tempfile.mkdtemp(dir=folder))
        self._environment = {
            "HOME": str(folder),
            "TMUX_TMPDIR": str(self._own_folder),
            "PATH": "/usr/bin:/bin",
            "SHELL": "/bin/sh",
            "LANG": "C.UTF-8",
        }
        program = shlex.join(["sh", "-c", 'echo $$ > "$TMUX_TMPDIR/pid"; LANG=C exec "$@"', "sh", *command])
        script = (
            f"trap : INT QUIT; before=$(stty -g); {program}; status=$?;"
            ' [ "$(stty -g)" = "$before" ] && tty=restored || tty=changed;'
            ' echo "[status $status, tty $tty]"; exec sleep 600'
        )
        size = ["-x", str(columns), "-y", str(lines)]
        self._tmux("new-session", "-d", *size, "-c", str(folder), script)

    def _tmux(self, *arguments: str, text: str = "") -> str:
        command = ["tmux", "-u", "-L", "weir-test", "-f", "/dev/null", *arguments]
        return subprocess.run(
            command, env=self._environment, input=text, capture_output=True, check=True, encoding="utf-8"
        ).stdout

    def close(self) -> None:
        """Waits for the program, which may still write to its folder as it is hung up on."""
        self._tmux("kill-server")
        with suppress(ProcessLookupError), os.fdopen(os.pidfd_open(self.process_id()), "rb") as program:
            select.select([program], [], [], PATIENCE_SECONDS)

    def process_id(self) -> int:
        return int((self._own_folder / "pid").read_text())

    def press(self, *keys: str) -> None:
        """By tmux's names: `Enter`, `C-c`, `Up`."""
        self._tmux("send-keys", *keys)

    def paste(self, text: str, *, bracketed: bool = True) -> None:
        self._tmux("load-buffer", "-", text=text)
        self._tmux("paste-buffer", *(["-p"] if bracketed else []), *(["-r"] if "\r" in text else []))

    def type(self, text: str) -> None:
        self.paste(text, bracketed=False)

    def resize(self, columns: int, lines: int) -> None:
        self._tmux("resize-window", "-x", str(columns), "-y", str(lines))

    def flag(self, name: str) -> bool:
        return self._tmux("display-message", "-p", f"#{{{name}}}").strip() == "1"

    def screen(self, *, scrollback: bool = False) -> str:
        return self._tmux("capture-pane", "-p", *(["-S", "-"] if scrollback else [])).rstrip()

    def wait_until(self, holds: Callable[[str], object], what: str) -> str:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds(screen := self.screen()):
            if time.monotonic() > deadline:
                raise AssertionError(f"the screen never showed {what}:\n{screen}")
            time.sleep(0.03)
        return screen

    def wait_for(self, pattern: str) -> str:
        """The screen, once it matches. `^` and `$` match at each line, and `\\Z` at the end of the last."""
        return self.wait_until(lambda screen: re.search(pattern, screen, re.MULTILINE), pattern)
