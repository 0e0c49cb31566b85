#!/usr/bin/env python3
"""How weir fares untuned, with ten times the work, and in memory beside Apache Flink."""

import argparse
import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from compare import statement_of, variants_of
from engines import DEFAULT_WEIR, Flink, Weir
from footprint import peak_megabytes, report
from workload import INTO_BLACKHOLE, Workload, generate, read_queries

EVENTS = 5_000_000
# The old generation grows only when a full collection leaves less than a fifth of it free.
FITTED_HEAP = ["-XX:+UseSerialGC", "-Xms192m", "-Xmn128m", "-Xmx12g", "-XX:MinHeapFreeRatio=20"]
COUNT_KEYS = """
CREATE TABLE numbers (n BIGINT) WITH ('connector' = 'datagen', 'fields.n.kind' = 'sequence',
  'fields.n.start' = '1', 'fields.n.end' = '{rows}', 'rows-per-second' = '1000000000');
{sink} SELECT MOD(n, {keys}) AS k, COUNT(*) AS c FROM numbers GROUP BY MOD(n, {keys});
"""


def in_one_file(data: Path) -> Path:
    """The same events, merged in the order of their times."""
    folder = data / "one-file"
    if not (folder / "done").exists():
        (folder / "events").mkdir(parents=True, exist_ok=True)
        merge = ["sort", "--merge", "--stable", '--field-separator="', "--key=6,6"]
        parts = sorted(map(str, (data / "events").iterdir()))
        subprocess.run([*merge, f"--output={folder}/events/all", *parts], check=True, env={"LC_ALL": "C"})
        (folder / "done").touch()
    return folder


@dataclass
class Bench:
    weir: Weir
    queries: dict[str, str]

    def scripts(self, name: str, events: int = EVENTS) -> list[str]:
        workload, query = Workload(generate(self.weir, events)), self.queries[name]
        return [workload.script(statement_of(name, query), settings) for settings in variants_of(query)]

    def tuned_seconds(self, name: str, events: int = EVENTS) -> float:
        return min(self.weir.median_seconds(script, runs=3) for script in self.scripts(name, events))

    def untuned(self) -> bool:
        workload = Workload(in_one_file(generate(self.weir, EVENTS)))
        ratios = []
        for name, query in self.queries.items():
            script = workload.script(statement_of(name, query), {"parallelism.default": "1"})
            # They take turns, so that fresh memory and a busy host cost each of them alike.
            rounds = [[self.weir.run(each) for each in (script, *self.scripts(name))] for _ in range(5)]
            run, *tuned = (sorted(runs, key=lambda run: run.seconds)[2] for runs in zip(*rounds, strict=True))
            ratios.append(run.seconds / min(each.seconds for each in tuned))
            print(f"{name:10} {ratios[-1]:.2f}x the tuned time, on {run.cpu_seconds / run.seconds:.1f} cores")
        print(f"geometric mean {statistics.geometric_mean(ratios):.2f}x")
        return report("untuned over tuned, worst", max(ratios), 1.3, "x")

    def growth(self) -> bool:
        ratios = {
            name: self.tuned_seconds(name) / self.tuned_seconds(name, EVENTS // 10) for name in self.queries
        }
        worst = max(ratios, key=ratios.__getitem__)
        few, many = (
            self.weir.median_seconds(COUNT_KEYS.format(rows=2 * keys, keys=keys, sink=INTO_BLACKHOLE), runs=3)
            for keys in (1_000_000, 10_000_000)
        )
        events_met = report(f"ten times the events, worst ({worst})", ratios[worst], 13, "x")
        return report("ten times the keys, two rows each", many / few, 13, "x") and events_met

    def memory(self) -> bool:
        """Flink needs no less than for a scan, so it runs a query only where that does not settle it."""
        floor = flink_megabytes(
            Workload(generate(self.weir, EVENTS)).script(INTO_BLACKHOLE + "SELECT 1 AS n FROM bid")
        )
        print(f"Flink needs {floor:.0f} MB for a scan")
        met = []
        for name in self.queries:
            script = self.scripts(name)[0]
            ours = peak_megabytes(self.weir, script)
            theirs = floor if ours <= floor / 4 else flink_megabytes(script)
            met.append(report(f"{name}: {ours:.0f} MB of Flink's {theirs:.0f}", 100 * ours / theirs, 25, "%"))
        return all(met)


def flink_megabytes(script: str) -> float:
    with Flink(FITTED_HEAP, timeout=900) as flink:
        flink.run(script)
        return flink.peak_megabytes()


MEASURES: dict[str, Callable[[Bench], bool]] = {
    "untuned": Bench.untuned,
    "growth": Bench.growth,
    "memory": Bench.memory,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", help=f"of {', '.join(MEASURES)}; all if none")
    parser.add_argument("--weir", type=Path, default=DEFAULT_WEIR)
    args = parser.parse_args()
    bench = Bench(Weir(args.weir), read_queries())
    met = [MEASURES[measure](bench) for measure in args.measures or MEASURES]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
