#!/usr/bin/env python3
"""web_test.py WEIR: tries --web against running jobs, with Chromium and promtool."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
import urllib.error
import urllib.request
from collections.abc import Callable
from pathlib import Path
from subprocess import PIPE

WEIR = sys.argv.pop(1)
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "weir"
ADDRESS = r"http://\S+/"
HOSTILE = """<img src=x onerror="document.title='taken'">\\"""

CLICKS = f"""
CREATE TABLE `{HOSTILE}` (page INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
WITH ('connector' = 'datagen', 'rows-per-second' = '{{rate}}',
      'fields.page.min' = '1', 'fields.page.max' = '9');
"""
STUCK_WINDOWS = f"""
SET 'execution.checkpointing.interval' = '200 ms';
SET 'execution.checkpointing.dir' = 'checkpoints';
{CLICKS.format(rate=100)}
CREATE TABLE uploads (page INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
WITH ('connector' = 'filesystem', 'path' = 'uploads', 'format' = 'csv', 'source.monitor-interval' = '1 s');
SELECT page, COUNT(*) FROM (SELECT * FROM uploads UNION ALL SELECT * FROM `{HOSTILE}`)
GROUP BY page, TUMBLE(ts, INTERVAL '1' HOUR);
"""


def said_by(weir: subprocess.Popen[str], pattern: str) -> str:
    """The part of its next line on standard error that matches."""
    assert weir.stderr
    line = weir.stderr.readline()
    found = re.search(pattern, line)
    assert found, line
    return found[0]


def get(url: str, headers: dict[str, str] | None = None) -> str:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(urllib.request.Request(url, headers=headers or {}), timeout=10) as response:
        return str(response.read(), "utf-8")


def render(url: str) -> str:
    """The page's elements, once its script has run."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
        flags += ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
        flags += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", f"--user-data-dir={profile}"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        command = [
            shutil.which("chromium") or "chromium",
            *flags,
            "--virtual-time-budget=900",
            "--dump-dom",
            url,
        ]
        return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout


def promtool() -> Path:
    """Unpacks Debian's package, because installing it would start a Prometheus server."""
    program = CACHE / "prometheus" / "usr" / "bin" / "promtool"
    if not program.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            subprocess.run(["apt-get", "download", "-qq", "prometheus"], cwd=folder, check=True)
            subprocess.run(
                ["dpkg", "--extract", *Path(folder).glob("*.deb"), "files"], cwd=folder, check=True
            )
            Path(folder, "files").rename(CACHE / "prometheus")
    return program


class WebTest(unittest.TestCase):
    def launch(self, *arguments: str, script: str = "") -> subprocess.Popen[str]:
        """With nobody reading its output."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "uploads").mkdir()
        (folder / "job.sql").write_text(script)
        command = [WEIR, *arguments, "--web", "127.0.0.1:0"]
        weir = subprocess.Popen(command, cwd=folder, text=True, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        self.enterContext(weir)
        self.addCleanup(weir.kill)
        return weir

    def start(self, script: str) -> str:
        """Runs the script, and gives the page's address."""
        return said_by(self.launch("run", "--output", "csv", "job.sql", script=script), ADDRESS)

    def wait_for(self, read: Callable[[], str], pattern: str) -> str:
        deadline = time.monotonic() + 60
        while not re.search(pattern, text := read()) and time.monotonic() < deadline:
            time.sleep(0.2)
        self.assertRegex(text, pattern)
        return text

    def test_the_page_names_the_silent_split_and_keeps_names_as_text(self) -> None:
        url = self.start(STUCK_WINDOWS)
        self.wait_for(lambda: get(url + "jobs.json"), r'"silent":[5-9]\d{3}')
        page = render(url)
        self.assertIn("held back by table `uploads` (new splits), which is silent", page)
        self.assertRegex(page, r"checkpoint \d+, ")
        self.assertIn("9 keys", page)
        self.assertIn("<path", page)
        self.assertIn(f">table `{html.escape(HOSTILE, quote=False)}`<", page)
        self.assertIn("<title>weir</title>", page)

    def test_the_page_names_the_bottleneck(self) -> None:
        url = self.start(CLICKS.format(rate=10**9) + f"SELECT * FROM `{HOSTILE}`;")
        self.wait_for(lambda: get(url + "metrics"), r"weir_backpressured_seconds_total\{.*\} [1-9]\.\d+\n")
        self.assertIn("The bottleneck is the result", render(url))

    def test_a_job_that_is_too_wide_for_cards_is_drawn_as_a_list(self) -> None:
        joins = " ".join(f"JOIN `{HOSTILE}` t{n} ON t{n}.ts = t0.ts" for n in range(1, 7))
        url = self.start(CLICKS.format(rate=1) + f"SELECT COUNT(*) FROM `{HOSTILE}` t0 {joins};")
        [job] = json.loads(self.wait_for(lambda: get(url + "jobs.json"), "JOIN"))
        page = render(url)
        self.assertIn('class="graph down"', page)
        self.assertEqual(page.count('<div class="node'), len(job["nodes"]))
        self.assertEqual(page.count("<path"), sum(len(node["inputs"]) for node in job["nodes"]))

    def test_a_stopped_job_shows_no_rates(self) -> None:
        shell = self.launch("shell")
        url = said_by(shell, ADDRESS)
        copy = f"CREATE TABLE copy WITH ('connector' = 'blackhole') AS SELECT page FROM `{HOSTILE}`;"
        print(CLICKS.format(rate=100), copy, file=shell.stdin, flush=True)
        print(said_by(shell, "STOP JOB .*"), file=shell.stdin, flush=True)
        self.wait_for(lambda: get(url + "jobs.json"), '"status":"(?!RUNNING)')
        page = render(url)
        self.assertIn(">ended<", page)
        self.assertNotIn("rows/s", page)

    def test_promtool_accepts_the_metrics(self) -> None:
        url = self.start(STUCK_WINDOWS)
        metrics = self.wait_for(lambda: get(url + "metrics"), r"weir_state_entries\{.*\} 9\n")
        self.assertIn("weir_last_checkpoint_bytes", metrics)
        subprocess.run([promtool(), "check", "metrics"], input=metrics, text=True, check=True)

    def test_it_answers_only_under_its_own_name(self) -> None:
        url = self.start(STUCK_WINDOWS)
        self.assertEqual(get(url + "health", {"Host": "localhost"}), "ok\n")
        with self.assertRaises(urllib.error.HTTPError) as refusal:
            get(url + "metrics", {"Host": "elsewhere.example:80"})
        self.assertEqual(refusal.exception.code, 421)

    def test_a_port_in_use_is_an_error(self) -> None:
        address = self.start(STUCK_WINDOWS).removeprefix("http://").removesuffix("/")
        second = subprocess.run(
            [WEIR, "run", "--web", address, "-"], input="", capture_output=True, text=True
        )
        self.assertIn(f"{address}: Address already in use", second.stderr)
        self.assertNotEqual(second.returncode, 0)


if __name__ == "__main__":
    unittest.main(verbosity=2)
