#!/usr/bin/env python3
"""Time weir beside Apache Flink on the same files, or verify that their answers agree.

Both engines run at parallelism 2, once as they come and once with mini-batch on; each keeps its
better time. Flink gets a warm JVM, heap state and object reuse, and only its job's run time counts.
weir is timed as a whole process. Flink's times are kept for a day; --fresh measures them again, as
a published figure needs.
"""

import argparse
import json
import re
import statistics
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

from changelog import Changelog
from engines import CACHE, DEFAULT_WEIR, Flink, RefusedError, Weir
from workload import INTO_BLACKHOLE, QUERIES, Workload, generate, read_queries

MINI_BATCH = {
    "table.exec.mini-batch.enabled": "true",
    "table.exec.mini-batch.allow-latency": "2s",
    "table.exec.mini-batch.size": "50000",
}
SINKS = {
    "q10": """CREATE TABLE sink (auction BIGINT, bidder BIGINT, price BIGINT, ts TIMESTAMP(3), extra STRING,
  dt STRING, hm STRING) PARTITIONED BY (dt, hm)
WITH ('connector' = 'filesystem', 'path' = '${OUT}', 'format' = 'csv');
INSERT INTO sink """,
    # Flink cannot create a table from a MATCH_RECOGNIZE.
    "rallies": """CREATE TABLE sink (auction BIGINT, low BIGINT, high BIGINT, rises BIGINT,
  ended TIMESTAMP(3)) WITH ('connector' = 'blackhole');
INSERT INTO sink """,
}
FLINK_TIMES = CACHE / "flink-times.json"
DAY_SECONDS = 86_400


def statement_of(name: str, query: str) -> str:
    return SINKS.get(name, INTO_BLACKHOLE) + query


def variants_of(query: str) -> list[dict[str, str]]:
    """The settings of which each engine keeps its best."""
    return [{}, MINI_BATCH] if re.search("GROUP BY|JOIN|OVER", query) else [{}]


@dataclass
class Comparison:
    weir: Weir
    flink: Flink
    workload: Workload
    fresh: bool

    def ratio(self, name: str, query: str) -> float:
        scripts = [self.workload.script(statement_of(name, query), each) for each in variants_of(query)]
        theirs = min(map(self._flink_seconds, scripts))
        ours = min(self.weir.median_seconds(script, runs=3) for script in scripts)
        print(f"{name:10} flink {theirs:7.2f} s   weir {ours:7.3f} s   {theirs / ours:6.1f}x", flush=True)
        return theirs / ours

    def verify(self, query: str) -> None:
        expected = Changelog.parse(self._flink_answer(query)).settled()
        for settings in ({}, MINI_BATCH):
            output = self.weir.run(self.workload.script(query, settings)).output
            Changelog.parse(output).settled().require_same_rows(expected)

    def _flink_seconds(self, script: str) -> float:
        times = json.loads(FLINK_TIMES.read_text()) if FLINK_TIMES.exists() else {}
        seconds, measured_at = times.get(script, (0, 0))
        if self.fresh or time.time() - measured_at > DAY_SECONDS:
            if not self.flink.warm:
                self.flink.run(script)
            seconds = self.flink.run(script).seconds
            FLINK_TIMES.write_text(json.dumps(times | {script: (seconds, time.time())}))
        return float(seconds)

    def _flink_answer(self, query: str) -> str:
        """An answer that does not depend on which of Flink's readers takes which file."""
        try:
            return self.flink.run(self.workload.script(query, {"execution.runtime-mode": "batch"})).output
        except RefusedError:  # Its batch mode lacks sessions and RANGE frames over time.
            never_late = replace(self.workload, delay="'1' DAY")
            return self.flink.run(never_late.script(query)).output


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("verb", choices=["time", "verify"])
    parser.add_argument("names", nargs="*", help="queries; all if none")
    parser.add_argument("--weir", type=Path, default=DEFAULT_WEIR)
    parser.add_argument("--format", choices=["json", "csv"], default="json")
    parser.add_argument("--events", type=int, help="5000000 to time, 50000 to verify")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--queries", type=Path, default=QUERIES)
    parser.add_argument("--fresh", action="store_true")
    return parser.parse_intermixed_args()


def main() -> int:
    args = arguments()
    weir = Weir(args.weir)
    events = args.events or (5_000_000 if args.verb == "time" else 50_000)
    workload = Workload(generate(weir, events, args.seed), args.format)
    queries = read_queries(args.queries)
    names = args.names or list(queries)
    ratios, failed = [], 0
    with Flink(["-Xms8g", "-Xmx12g", "-XX:+UseParallelGC"], timeout=900) as flink:
        comparison = Comparison(weir, flink, workload, args.fresh)
        for name in names:
            try:
                if args.verb == "time":
                    ratios.append(comparison.ratio(name, queries[name]))
                else:
                    comparison.verify(queries[name])
            except (RefusedError, TimeoutError, ValueError) as error:
                failed += 1
                print(f"{name:10} FAIL {error}"[:400], flush=True)
    if ratios:
        print(f"geometric mean {statistics.geometric_mean(ratios):.1f}x, worst {min(ratios):.1f}x")
    print(f"{len(names) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
