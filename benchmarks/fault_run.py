"""Meetings through two workers and two bots, while processes are killed, Redis restarts and outside calls fail.

The seed fixes the meetings, the order of the faults and the sequence of failed calls. Timing is not fixed.
"""

import argparse
import random
import re
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import suppress

import requests

from tests.stand_ins.channel import Channel
from tests.stand_ins.deployment import Deployment
from tests.stand_ins.script import DEFAULTS, Script, review
from tests.stand_ins.workspace import shown

PROCESSES = ["bot1", "bot2", "worker1", "worker2"]
MODES = ["--quick"] * 4 + ["--standard"] * 3 + ["--deep", "--discuss"]
MODEL_FAULTS = [429, 529, 500, "cut", "error", "bad_json", "truncated", "refusal"]
SLACK_FAULTS = [429, 500, "lost"]
SECONDS_BETWEEN_FAULTS, AT_ONCE = 6, 30


def topic_of(asked):
    return re.search(r"plan #\d+", asked.text)[0]


class Run:
    def __init__(self, deployment, meetings, seed):
        self.deployment, self.counts = deployment, Counter()
        self.dice, outside = random.Random(seed), random.Random(seed)
        self.channels = {Channel(deployment): f"{self.dice.choice(MODES)} Is plan #{n} sound?" for n in range(meetings)}
        self.accepted, self.pressed, self.victims = set(), {}, []

        def failing(name, faults):
            def fault(*_):
                self.counts[f"{name} calls"] += 1
                if outside.random() < 0.1:
                    self.counts[f"{name} calls failed"] += 1
                    return outside.choice(faults)
                return None

            return fault

        # Every prompt then names its meeting, so that equal prompts are a repeated call.
        script = Script(
            Framing=lambda asked: {**DEFAULTS["Framing"], "question": topic_of(asked)},
            Clarification=lambda asked: {"theme": topic_of(asked), "unclear": []},
            RoundReview=lambda asked: review(asked, new_evidence=True),
        )
        deployment.provider.reset(script)
        deployment.provider.seconds = 0.3
        deployment.provider.fault = failing("model", MODEL_FAULTS)
        deployment.slack.fault = failing("Slack", SLACK_FAULTS)

    def unfinished(self):
        return [channel for channel in self.channels if not self.is_finished(channel)]

    def is_finished(self, channel):
        return bool(channel.uploads("report.pdf")) and not channel.offers("cancel")

    def act(self, channel):
        """What a person would do: ask until it is accepted, and press Start or Retry when it is offered."""
        channel.bot = self.dice.choice(PROCESSES[:2])
        with suppress(requests.RequestException):
            if channel not in self.accepted:
                if channel.command(self.channels[channel], trigger=channel.id) == {}:
                    self.accepted.add(channel)
                return
            for action in ("approve", "retry"):
                cards = [card for card in channel.offers(action) if "thread_ts" not in card]
                if cards and time.monotonic() > self.pressed.get(channel, 0) + 3:
                    channel.press(action, on=cards[0])
                    self.pressed[channel] = time.monotonic()

    def break_something(self):
        deployment = self.deployment
        self.victims = self.victims or self.dice.sample([*PROCESSES, "redis"], 5)
        name = self.victims.pop()
        if name == "redis":
            deployment.kill(name)
            time.sleep(self.dice.uniform(0.2, 2))
            deployment.start_redis()
            self.counts["Redis restarts"] += 1
            return
        if self.dice.random() < 0.25:
            deployment.processes[name].terminate()
            with suppress(subprocess.TimeoutExpired):
                deployment.processes[name].wait(25)
                self.counts["processes stopped with SIGTERM"] += 1
        else:
            self.counts["processes killed"] += 1
        deployment.kill(name)
        deployment.start(name)

    def revive(self):
        """As a platform would. A process that starts during an outage says so and ends."""
        for name in PROCESSES:
            if self.deployment.processes[name].poll() is not None:
                self.deployment.start(name)

    def outcome(self):
        whole = sum(
            [len(c.uploads("report.md")), len(c.uploads("report.pdf")), len(c.saying("asked by"))] == [1, 1, 1]
            and len([post for post in c.posts if "thread_ts" in post and "quotes verified" in shown(post)]) == 1
            and len(c.saying("Finished in")) <= 1
            and self.is_finished(c)
            for c in self.channels
        )
        completed = Counter(hash(call.text) for call in self.deployment.provider.script.asked if call.complete)
        return {
            "meetings": len(self.channels),
            "meetings with exactly one of everything": whole,
            "named failures that Retry completed": sum(channel.meeting.failures for channel in self.channels),
            "journalled calls repeated": self.rewritten_entries(),
            "replies lost in flight and asked for again": completed.total() - len(completed),
            **self.counts,
        }

    def rewritten_entries(self):
        """Redis's append-only file holds every write, across restarts. A repeated call writes its entry again."""
        log = b"".join(path.read_bytes() for path in self.deployment.folder.glob("**/*.aof"))
        writes = Counter(re.findall(rb"HSET\r\n\$\d+\r\n(rt:meeting:\w+:journal)\r\n\$\d+\r\n(\S+)", log))
        stored = sum(
            self.deployment.redis.hlen(f"rt:meeting:{channel.meeting.id}:journal") for channel in self.channels
        )
        assert len(writes) == stored > 0, "the append-only file does not show every entry"
        return writes.total() - len(writes)


def fault_run(folder, meetings, seed):
    settings = {"ROUNDTABLE_RETRY_SECONDS": "0.2", "ROUNDTABLE_MONTH_CAP_USD": "10000"}
    with Deployment(folder, **settings) as deployment:
        run = Run(deployment.up(*PROCESSES), meetings, seed)
        started = broken_at = time.monotonic()
        while (left := run.unfinished()) and time.monotonic() < started + 300 + 4 * meetings:
            for channel in left[:AT_ONCE]:
                run.act(channel)
            run.revive()
            if time.monotonic() > broken_at + (SECONDS_BETWEEN_FAULTS if run.counts["Redis restarts"] else 2):
                run.break_something()
                broken_at = time.monotonic()
            time.sleep(0.5)
        assert not deployment.slack.violations
        return {**run.outcome(), "seconds": round(time.monotonic() - started)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--meetings", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    folder = tempfile.mkdtemp(prefix="fault-run-")
    outcome = fault_run(folder, args.meetings, args.seed)
    print(*(f"{name}: {count}" for name, count in outcome.items()), f"logs: {folder}", sep="\n")
    sound = outcome["meetings with exactly one of everything"] == args.meetings
    raise SystemExit(not sound or outcome["journalled calls repeated"] > 0)
