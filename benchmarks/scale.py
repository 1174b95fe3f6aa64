"""5, 50 and 500 Quick meetings asked at once, of one bot and one worker. Linux only: it reads /proc."""

import re
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.stand_ins.channel import Channel
from tests.stand_ins.deployment import Deployment
from tests.stand_ins.loopback import until
from tests.stand_ins.script import TOPIC

MODEL_SECONDS, SENDERS = 3, 50


def peak_megabytes(process):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) // 1024


def measure(count):
    with tempfile.TemporaryDirectory() as folder, Deployment(folder, ROUNDTABLE_MONTH_CAP_USD="10000") as deployment:
        deployment.up().provider.seconds = MODEL_SECONDS
        channels, started = [Channel(deployment) for _ in range(count)], time.monotonic()
        with ThreadPoolExecutor(SENDERS) as pool:
            refused = [
                reply for reply in pool.map(lambda channel: channel.command(f"--quick {TOPIC}"), channels) if reply
            ]
        assert not refused
        for channel in channels:
            channel.report(seconds=900)
        seconds = time.monotonic() - started
        until(lambda: all(channel.uploads("report.pdf") for channel in channels), 900)
        acks = sorted(channel.slowest_ack for channel in channels)
        stored = sum(deployment.redis.memory_usage(key, 0) or 0 for key in deployment.redis.scan_iter("rt:*", 1000))
        memory = [peak_megabytes(deployment.processes[name]) for name in ("worker", "bot")]
        times = f"{acks[count // 2]:.2f} s | {acks[-1]:.2f} s | {seconds:.0f} s"
        return f"| {count} | {times} | {memory[0]} MB | {memory[1]} MB | {stored / 2**20:.1f} MB |"


if __name__ == "__main__":
    print("| Meetings | Median ack | Slowest ack | Last report | Worker's peak | Bot's peak | In Redis |")
    print("| --- " * 7 + "|")
    for count in map(int, sys.argv[1:] or (5, 50, 500)):
        print(measure(count), flush=True)
