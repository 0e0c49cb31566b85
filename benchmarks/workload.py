"""The auction stream, and scripts that query it."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from engines import CACHE, HERE, Weir

QUERIES = HERE / "nexmark" / "queries.sql"
SETTINGS = {"parallelism.default": "2", "pipeline.object-reuse": "true", "table.local-time-zone": "UTC"}
INTO_BLACKHOLE = "CREATE TABLE sink WITH ('connector' = 'blackhole') AS "


def read_queries(path: Path = QUERIES) -> dict[str, str]:
    """Each statement that follows a line `-- name: what it does`."""
    return dict(re.findall(r"^-- (\w+):.*\n([^;]+;)", path.read_text(), flags=re.M))


def generate(weir: Weir, events: int, seed: int = 1, percent_late: int = 0) -> Path:
    """The folder of a stream, which the generator that was built with `weir` writes on first use."""
    folder = CACHE / (f"nexmark-{events}-{seed}" + (f"-late-{percent_late}" if percent_late else ""))
    if not (folder / "done").exists():
        generator = weir.program.parent / "benchmarks" / "generate_events"
        subprocess.run([generator, folder, str(events), str(seed), str(percent_late)], check=True)
        (folder / "done").touch()
    return folder


@dataclass(frozen=True)
class Workload:
    data: Path
    format: str = "json"
    delay: str = "'4' SECOND"
    """The SQL interval by which the watermark trails the latest event."""

    def script(self, statement: str, settings: dict[str, str] | None = None) -> str:
        tables = (HERE / "nexmark" / f"tables_{self.format}.sql").read_text()
        tables = tables.replace("${DATA}", str(self.data)).replace("${DELAY}", self.delay)
        sets = [f"SET '{key}' = '{value}';" for key, value in (SETTINGS | (settings or {})).items()]
        return "\n".join([*sets, tables, statement])
