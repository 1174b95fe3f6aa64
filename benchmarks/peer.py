"""A Quick meeting of four beside llm-council-core with four members, on one stand-in model of fixed latency.

Install the peer apart from our own dependencies, and give that environment's Python as the argument.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from roundtable.models.roster import roster_from
from roundtable.settings import Settings
from tests.room import Room
from tests.stand_ins.loopback import Loopback
from tests.stand_ins.provider import KEY, Provider
from tests.stand_ins.script import PLAN, TOPIC

MODEL_SECONDS = 3
DOCUMENT = (PLAN + "".join(f"Step {n}: copy batch {n} and compare its totals.\n" for n in range(3000)))[:100_000]
MEMBERS = [f"vendor{n}/model" for n in range(4)]
RUN_PEER = """
import asyncio, json, sys, time
from llm_council.council import run_full_council
query, started = sys.stdin.read(), time.monotonic()
answers = asyncio.run(run_full_council(query, bypass_cache=True))[0]
print(json.dumps([time.monotonic() - started, len(answers)]))
"""


class PeerProvider(Loopback):
    """The peer's members are different models, so there is no cache for them to share."""

    def __init__(self, refuse_second):
        super().__init__()
        self.refuse_second, self.calls, self.billed, self.marks_cache = refuse_second, [], [], False

    def serve(self, http):
        request = json.loads(http.content)
        self.calls.append(request)
        self.marks_cache |= b"cache_control" in http.content
        if self.refuse_second and self.calls[1:2] == [request] and len(self.calls) <= len(MEMBERS):
            return http.send({"error": {"message": "Rate limited"}}, 429, {"Retry-After": "1"})
        prompt = "".join(str(message["content"]) for message in request["messages"])
        self.billed.append(len(prompt))
        time.sleep(MODEL_SECONDS)
        labels = sorted(set(re.findall(r"Response [A-D]\b", prompt)))
        text = json.dumps({"ranking": labels, "scores": dict.fromkeys(labels, 7)}) if labels else "Keep the backups."
        usage = {"prompt_tokens": len(prompt) // 4, "completion_tokens": 50, "total_tokens": len(prompt) // 4 + 50}
        return http.send({"choices": [{"message": {"content": text}}], "usage": usage})


def peer(python, refuse_second):
    provider = PeerProvider(refuse_second)
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "council.yaml")
        gateway = {"providers": {"openrouter": {"base_url": f"{provider.url}/v1/chat/completions"}}}
        config.write_text(json.dumps({"council": {"gateways": gateway}}))
        env = {
            "PATH": os.environ["PATH"],
            "HOME": folder,
            "OPENROUTER_API_KEY": KEY,
            "LLM_COUNCIL_CONFIG": str(config),
            "LLM_COUNCIL_OFFLINE": "true",
            "LLM_COUNCIL_MODELS": ",".join(MEMBERS),
            "LLM_COUNCIL_CHAIRMAN": MEMBERS[0],
        }
        output = subprocess.check_output(
            [python, "-c", RUN_PEER], input=f"{TOPIC}\n\n{DOCUMENT}", env=env, cwd=folder, text=True
        )
    assert not provider.marks_cache, "the peer now asks for caching, so its bill must be worked out as ours is"
    seconds, heard = json.loads(output.splitlines()[-1])
    return seconds, len(provider.calls), sum(provider.billed), heard


def ours(refuse_second):
    provider = Provider()
    roster = roster_from(Settings(_env_file=None, ANTHROPIC_API_KEY=KEY, ANTHROPIC_BASE_URL=provider.url))
    provider.seconds = MODEL_SECONDS
    # The third call is the second of the four members', as in the peer's run.
    provider.fault = lambda asked: 429 if refuse_second and provider.script.asked[2:3] == [asked] else None
    room, started = Room("--quick", provider.script, text=DOCUMENT, roster=roster), time.monotonic()
    assert room.finish().report
    calls = provider.script.asked
    return time.monotonic() - started, len(calls), sum(call.billed for call in calls), len(room.panel.present)


if __name__ == "__main__":
    mine, theirs = ours(False), peer(sys.argv[1], False)
    print("| | Roundtable, Quick | llm-council-core | Ratio |\n| --- | --- | --- | --- |")
    for row, (name, form) in enumerate(
        [("Wall time", "{:.2f} s"), ("Calls", "{}"), ("Input billed, in characters", "{:,.0f}")]
    ):
        print(f"| {name} | {form.format(mine[row])} | {form.format(theirs[row])} | {mine[row] / theirs[row]:.2f} |")
    print(f"| Members heard after one 429 | {ours(True)[3]} of 4 | {peer(sys.argv[1], True)[3]} of 4 | |")
