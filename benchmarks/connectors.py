#!/usr/bin/env python3
"""What the connectors cost, beside Flink's own and the servers' bulk tools.

Run this under `tests/servers/run`, with the servers that the chosen measures need.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from engines import DEFAULT_WEIR, Flink, Weir, fetch_flink_connectors
from servers import (
    NO_DERBY_LOG,
    address,
    jars,
    kafka_options,
    redis,
    redis_options,
)
from targets import COLUMNS, READS, SINK_ROWS, SINKS, Sink, write_rows
from workload import INTO_BLACKHOLE, Workload, generate

JVM_OPTIONS = ["-Xmx3g", "-XX:+UseParallelGC", NO_DERBY_LOG]
TIMEOUT_SECONDS = 600
EVENTS = 2_000_000
BID_COLUMNS = """auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, url STRING, ts TIMESTAMP(3),
    extra STRING"""


def seconds_of(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


@dataclass
class Bench:
    weir: Weir
    flink: Flink
    rows: Path

    def source(self) -> bool:
        """Flink is not charged for planning and starting, which a job over an empty topic shows."""

        def bids(topic: str) -> str:
            bounds = "'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset'"
            options = f"{kafka_options(topic)}, 'format' = 'json', {bounds}"
            return f"CREATE TABLE bids ({BID_COLUMNS}) WITH ({options});"

        def job(topic: str) -> str:
            query = "SELECT auction, COUNT(*) AS bids, SUM(price) AS total FROM bids GROUP BY auction;"
            return "SET 'pipeline.object-reuse' = 'true';" + bids(topic) + INTO_BLACKHOLE + query

        topic = f"bids-{os.getpid()}"
        fill = "INSERT INTO bids SELECT auction, bidder, price, channel, url, ts, extra FROM bid"
        workload = Workload(generate(self.weir, EVENTS))
        self.weir.run(workload.script(f"{bids(topic)} {fill};"))
        self.weir.run(workload.script(f"{bids('empty')} {fill} LIMIT 0;"))
        count = f"SET 'execution.runtime-mode' = 'batch'; {bids(topic)} SELECT COUNT(*) FROM bids;"
        events = int(self.weir.run(count).output.rpartition(",")[2])

        ours = statistics.median(self.weir.run(job(topic)).cpu_seconds for _ in range(3))
        theirs = min(self.flink.run(job(topic)).cpu_seconds for _ in range(3))
        theirs -= min(self.flink.run(job("empty")).cpu_seconds for _ in range(2))
        each = f"flink {1e9 * theirs / events:.0f} ns   weir {1e9 * ours / events:.0f} ns"
        print(
            f"Kafka JSON to an aggregate, CPU per event: {each}   {theirs / ours:.1f}x (target: 5)",
            flush=True,
        )
        return theirs >= 5 * ours

    def flink_for(self, sink: Sink) -> AbstractContextManager[Flink]:
        if sink.flink_class_path:
            return Flink(JVM_OPTIONS, TIMEOUT_SECONDS, sink.flink_class_path)
        return nullcontext(self.flink)

    def sink(self, name: str) -> bool:
        sink = SINKS[name]
        tables = f"""
            SET 'pipeline.object-reuse' = 'true';
            CREATE TABLE given ({COLUMNS})
              WITH ('connector' = 'filesystem', 'path' = '{self.rows}', 'format' = 'csv');
            CREATE TABLE target ({sink.columns}) WITH ({sink.options()});"""
        script = f"{tables} INSERT INTO target SELECT {sink.selected} FROM given;"
        added = jars(name) if sink.needs_jars else ""

        def rate(seconds: Callable[[], float]) -> float:
            """The best of three runs, of which the first warms up."""
            times = []
            for _ in range(3):
                sink.reset()
                times.append(seconds())
            return SINK_ROWS / min(times)

        ours = rate(lambda: self.weir.run(added + script).seconds)
        for read in sink.reads:
            seconds = self.weir.median_seconds(f"{added} {tables} {INTO_BLACKHOLE} {READS[read]};", runs=3)
            print(f"{name:13} weir {SINK_ROWS / seconds:9,.0f} rows/s by {read}", flush=True)
        line, met = f"{name:13} weir {ours:9,.0f} rows/s", not (sink.in_flink or sink.bulk_load)
        if sink.in_flink:
            with self.flink_for(sink) as flink:
                theirs = rate(lambda: flink.run(script).seconds)
            line, met = f"{line}   flink {theirs:7,.0f}, {ours / theirs:.1f}x (target: 2)", ours >= 2 * theirs
        if load := sink.bulk_load:
            bulk = rate(lambda: seconds_of(lambda: load(self.rows)))
            line, met = f"{line}   bulk tool {bulk:7,.0f}, {ours / bulk:.2f}x (or 1)", met or ours >= bulk
        print(line, flush=True)
        return met

    def latency(self, settle_seconds: int = 2, seconds: int = 10) -> bool:
        """From a record's creation to when Redis runs its command, as MONITOR tells."""
        topic = kafka_options(f"ticks-{os.getpid()}") + ", 'format' = 'json'"
        feed = f"""
            CREATE TABLE numbers (n BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '10000',
              'fields.n.kind' = 'sequence', 'fields.n.start' = '1',
              'fields.n.end' = '{10_000 * (settle_seconds + seconds)}');
            CREATE TABLE ticks (n BIGINT) WITH ({topic}, 'properties.linger.ms' = '0');
            INSERT INTO ticks SELECT * FROM numbers;"""
        job = f"""
            CREATE TABLE ticks (n BIGINT, made TIMESTAMP_LTZ(3) METADATA FROM 'timestamp')
              WITH ({topic}, 'scan.startup.mode' = 'earliest-offset',
                    'properties.allow.auto.create.topics' = 'true');
            CREATE TABLE seen (n BIGINT PRIMARY KEY NOT ENFORCED, made TIMESTAMP_LTZ(3))
              WITH ({redis_options()});
            INSERT INTO seen SELECT * FROM ticks;"""
        redis("FLUSHALL")
        log = self.rows.with_name("monitor")
        watch = ["redis-cli", "-u", f"redis://{address('redis')}", "MONITOR"]
        with log.open("w") as out, subprocess.Popen(watch, stdout=out) as monitor, self.weir.start(job):
            try:
                self.weir.run(feed)
                time.sleep(1)
            finally:
                monitor.terminate()
        writes = re.findall(r'^([\d.]+) .* "HSET" "(\d+)" "made" "(.*)"$', log.read_text(), flags=re.M)
        delays = [
            1000 * (float(ran) - datetime.fromisoformat(made + "Z").timestamp())
            for ran, number, made in writes
            if int(number) > 10_000 * settle_seconds
        ]
        if len(delays) != 10_000 * seconds:
            print(f"Kafka to Redis: {len(delays):,} of {10_000 * seconds:,} events arrived")
            return False
        percentiles = statistics.quantiles(delays, n=100)
        figures = f"median {percentiles[49]:.1f} ms, 99th percentile {percentiles[98]:.1f} ms"
        print(f"Kafka to Redis at 10,000 events/s: {figures} (target: under 20)", flush=True)
        return percentiles[98] < 20


def main() -> int:
    known = ["source", *SINKS, "latency"]
    usual = [name for name in known if name not in SINKS or not SINKS[name].heavy]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "measures", nargs="*", metavar="MEASURE", help=f"of {', '.join(known)}; default: {', '.join(usual)}"
    )
    parser.add_argument("--weir", type=Path, default=DEFAULT_WEIR)
    arguments = parser.parse_args()
    if unknown := set(arguments.measures) - set(known):
        parser.error(f"no such measure: {', '.join(sorted(unknown))}")
    fetch_flink_connectors()
    with tempfile.TemporaryDirectory() as scratch, Flink(JVM_OPTIONS, TIMEOUT_SECONDS) as flink:
        bench = Bench(Weir(arguments.weir), flink, Path(scratch, "rows.csv"))
        write_rows(bench.rows)
        others = {"source": bench.source, "latency": bench.latency}
        met = [others[name]() if name in others else bench.sink(name) for name in arguments.measures or usual]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
