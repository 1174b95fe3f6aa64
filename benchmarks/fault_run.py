"""Meetings through two workers and two bots, while processes are killed, Redis restarts and outside calls fail.

The seed fixes the meetings, the disruptions and the sequence of failed calls. Each disruption waits for its own share
of the meetings to be under way, and never for the clock, so a fast machine suffers as many as a slow one.
"""

import argparse
import math
import random
import re
import tempfile
import time
from collections import Counter
from contextlib import suppress
from functools import partial

import requests

from tests.stand_ins.channel import Channel
from tests.stand_ins.deployment import Deployment
from tests.stand_ins.script import DEFAULTS, Script, review
from tests.stand_ins.workspace import shown

PROCESSES = ["bot1", "bot2", "worker1", "worker2"]
MODES = ["--quick"] * 4 + ["--standard"] * 3 + ["--deep", "--discuss"]
MODEL_FAULTS = [429, 529, 500, "cut", "error", "bad_json", "truncated", "refusal"]
SLACK_FAULTS = [429, 500, "lost"]
MEETINGS_PER_SERIES, AT_ONCE = 50, 30


def topic_of(asked):
    return re.search(r"plan #\d+", asked.text)[0]


def disruptions(meetings, seed):
    """In each series, every process and Redis is killed once, and one process is asked to stop."""
    dice, planned = random.Random(seed), []
    for _ in range(math.ceil(meetings / MEETINGS_PER_SERIES)):
        series = [("kill", name) for name in [*PROCESSES, "redis"]] + [("stop", dice.choice(PROCESSES))]
        planned += dice.sample(series, len(series))
    return planned


class Run:
    def __init__(self, deployment, meetings, seed):
        self.deployment, self.counts = deployment, Counter()
        self.dice, outside = random.Random(seed), random.Random(seed)
        self.channels = {Channel(deployment): f"{self.dice.choice(MODES)} Is plan #{n} sound?" for n in range(meetings)}
        self.invited, self.accepted, self.pressed = [], set(), {}
        self.deadline = time.monotonic() + 300 + 4 * meetings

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

    def play(self, planned):
        for number, (how, name) in enumerate(planned):
            share = list(self.channels)[number :: len(planned)]
            self.invited += share
            self.tend(partial(self.is_under_way, share, name))
            self.disrupt(how, name)
        self.tend(lambda: not self.unfinished())

    def tend(self, reached):
        while not reached() and time.monotonic() < self.deadline:
            for channel in self.unfinished()[:AT_ONCE]:
                self.act(channel)
            self.revive()
            time.sleep(0.5)

    def is_under_way(self, share, victim):
        """Killing a process that is still starting would prove nothing."""
        serving = victim == "redis" or self.deployment.has_started(victim)
        return serving and all(channel.posts for channel in share)

    def unfinished(self):
        return [channel for channel in self.invited if not self.is_finished(channel)]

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

    def disrupt(self, how, name):
        deployment = self.deployment
        if name == "redis":
            deployment.kill(name)
            time.sleep(self.dice.uniform(0.2, 2))
            deployment.start_redis()
            self.counts["Redis restarts"] += 1
            return
        if how == "stop":
            deployment.processes[name].terminate()
            deployment.processes[name].wait(25)
        self.counts["processes stopped with SIGTERM" if how == "stop" else "processes killed"] += 1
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
        started = time.monotonic()
        run.play(disruptions(meetings, seed))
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
