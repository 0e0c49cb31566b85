#!/usr/bin/env python3
"""Whether a long job stays the same size: from Kafka through a join and a window to Redis, with checkpoints.

Run this under `tests/servers/run kafka redis --`.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from engines import DEFAULT_WEIR, RefusedError, Weir
from servers import address, kafka_options, redis, redis_options

TICK_MILLIS = 100
ORDERS_PER_TICK = 250
TICKS_TO_PAY = 20
TICKS_PER_WINDOW = 100
SHOPS_PER_WINDOW = 500
# No multiple of the window, so that the samples fall on all its phases.
TICKS_PER_SAMPLE = 13
FIRST_MILLIS = 1_700_000_000_000
ALLOWED_GROWTH = 1.05
SETTLE_SECONDS = 60

JOB = """
SET 'table.local-time-zone' = 'UTC';
SET 'parallelism.default' = '2';
SET 'execution.checkpointing.dir' = '{checkpoints}';
SET 'execution.checkpointing.interval' = '1 s';
CREATE TABLE orders (id STRING, shop STRING, {time}) WITH ({orders}, {reading});
CREATE TABLE payments (id STRING, amount BIGINT, {time}) WITH ({payments}, {reading});
CREATE TABLE takings (shop STRING PRIMARY KEY NOT ENFORCED, orders BIGINT, total BIGINT) WITH ({redis});
CREATE VIEW paid AS
  SELECT o.shop, p.amount, o.ts FROM orders o JOIN payments p
  ON o.id = p.id AND p.ts BETWEEN o.ts AND o.ts + INTERVAL '30' SECOND;
INSERT INTO takings
  SELECT shop, COUNT(*), SUM(amount) FROM TABLE(TUMBLE(TABLE paid, DESCRIPTOR(ts), INTERVAL '10' SECOND))
  GROUP BY window_start, window_end, shop;
"""
TIME_COLUMNS = (
    "millis BIGINT, ts AS TO_TIMESTAMP_LTZ(millis, 3), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND"
)
READING = """'format' = 'json', 'scan.startup.mode' = 'earliest-offset', 'properties.group.id' = 'soak',
    'scan.topic-partition-discovery.interval' = '10 s', 'properties.allow.auto.create.topics' = 'true'"""


@contextmanager
def producer(topic: str) -> Iterator[IO[str]]:
    """Takes lines of `key|value`."""
    command = ["kcat", "-P", "-b", address("kafka"), "-t", topic, "-K", "|", "-X", "enable.idempotence=true"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as process:
        assert process.stdin
        yield process.stdin


def send(topic: IO[str], tick: int, records: dict[int, str]) -> None:
    """Event time is counted in ticks, so that the answer does not depend on how fast the machine is."""
    millis = FIRST_MILLIS + tick * TICK_MILLIS
    topic.writelines(
        f'{n}|{{"id":"order-{n:020}",{rest},"millis":{millis}}}\n' for n, rest in records.items()
    )
    topic.flush()


def orders_of(tick: int) -> range:
    return range(tick * ORDERS_PER_TICK, (tick + 1) * ORDERS_PER_TICK)


def shop_of(order: int) -> str:
    """Each window has shops of its own."""
    return f"shop-{order // ORDERS_PER_TICK // TICKS_PER_WINDOW}-{order % SHOPS_PER_WINDOW}"


class Market:
    """Sends orders and their payments, and works out what the job should make of them."""

    def __init__(self, orders: IO[str], payments: IO[str]) -> None:
        self._orders = orders
        self._payments = payments
        self._counts: Counter[str] = Counter()
        self._totals: Counter[str] = Counter()

    def trade(self, tick: int) -> None:
        """One payment in seven is for no order, which leaves rows that only time can free on both sides."""
        amounts = {n if n % 7 else -n - 1: n % 1009 for n in orders_of(tick)}
        self._send(tick, amounts)
        for order, amount in amounts.items():
            if order >= 0:
                self._counts[shop_of(order)] += 1
                self._totals[shop_of(order)] += amount

    def close(self, tick: int) -> None:
        """Moves the time of every partition past the last window, with rows that match none."""
        self._send(tick + 10 * TICKS_PER_WINDOW, {-n - 1: 0 for n in orders_of(tick)})

    def wrong_rows(self) -> int:
        """Those that Redis lacks, has otherwise, or has besides."""
        questions = "".join(f"HMGET {shop} orders total\n" for shop in self._counts)
        answers = redis("--csv", given=questions.encode()).splitlines()
        expected = (f'"{count}","{self._totals[shop]}"' for shop, count in self._counts.items())
        differing = sum(ours != theirs for ours, theirs in zip(expected, answers, strict=True))
        return differing + max(int(redis("DBSIZE")) - self.rows(), 0)

    def rows(self) -> int:
        return len(self._counts)

    def _send(self, tick: int, amounts: dict[int, int]) -> None:
        send(self._orders, tick, {n: f'"shop":"{shop_of(n)}"' for n in orders_of(tick)})
        send(self._payments, tick + TICKS_TO_PAY, {n: f'"amount":{amount}' for n, amount in amounts.items()})


def bytes_in(folder: Path) -> int:
    total = 0
    for file in folder.iterdir():
        with suppress(FileNotFoundError):
            total += file.stat().st_size
    return total


def sample(job: subprocess.Popen[bytes], checkpoints: Path) -> dict[str, float]:
    if job.poll() is not None:
        raise RefusedError(job.communicate()[1].decode())
    process = Path(f"/proc/{job.pid}")
    resident_pages = int((process / "statm").read_text().split()[1])
    return {
        "resident memory, MB": resident_pages * os.sysconf("SC_PAGE_SIZE") / 1e6,
        "open files": len(list((process / "fd").iterdir())),
        "threads": len(list((process / "task").iterdir())),
        "checkpoint folder, MB": bytes_in(checkpoints) / 1e6,
    }


def is_flat(title: str, values: list[float]) -> bool:
    """The first quarter is for warming up."""
    size = len(values) // 4
    medians = [statistics.median(values[quarter * size : (quarter + 1) * size]) for quarter in range(4)]
    flat = 0 < medians[3] <= ALLOWED_GROWTH * medians[1]
    figures = " ".join(f"{median:7.1f}" for median in medians)
    print(f"{title:22} by quarter {figures}   most {max(values):7.1f}   {'flat' if flat else 'NOT FLAT'}")
    return flat


def soak(weir: Weir, ticks: int, checkpoints: Path) -> bool:
    topics = {name: kafka_options(name) for name in ("orders", "payments")}
    script = JOB.format(
        checkpoints=checkpoints, time=TIME_COLUMNS, reading=READING, redis=redis_options(), **topics
    )
    samples = []
    with weir.start(script) as job:
        with producer("orders") as orders, producer("payments") as payments:
            market, due = Market(orders, payments), time.monotonic()
            for tick in range(ticks):
                market.trade(tick)
                if tick % TICKS_PER_SAMPLE == 0:
                    samples.append(sample(job, checkpoints))
                # Time that is lost is not made up for, since a burst would be another load.
                now = time.monotonic()
                due = max(due + TICK_MILLIS / 1000, now)
                time.sleep(due - now)
            market.close(ticks)
        deadline = time.monotonic() + SETTLE_SECONDS
        while int(redis("DBSIZE")) < market.rows() and time.monotonic() < deadline:
            time.sleep(1)
        job.terminate()
        print(job.communicate()[1].decode(), end="", file=sys.stderr)
    flat = [is_flat(title, [each[title] for each in samples]) for title in samples[0]]
    wrong = market.wrong_rows()
    print(f"{2 * ticks * ORDERS_PER_TICK:,} events; {wrong:,} of {market.rows():,} rows in Redis are wrong")
    return all(flat) and wrong == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--weir", type=Path, default=DEFAULT_WEIR)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as checkpoints:
        ticks = round(arguments.minutes * 60_000 / TICK_MILLIS)
        return 0 if soak(Weir(arguments.weir), ticks, Path(checkpoints)) else 1


if __name__ == "__main__":
    sys.exit(main())
