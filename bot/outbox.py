"""Posts and uploads that happen exactly once. Slack has no idempotency key, so each intent is recorded first."""

import hashlib
import json
import time
from typing import Any, Literal

from pydantic import BaseModel

from bot.slack import Json, Refused, Slack, Throttled
from workers.lease import Lease
from workers.store import Part, Store
from workers.traffic import Traffic

TAG = "roundtable_post"
# How far before its intent a post is looked for, since our clock is not Slack's.
CLOCK_SLACK_SECONDS = 300
# Slack shares a completed file in the background, so it shows up much later than a post does.
SHARE_SETTLES_SLOWER = 15
UPLOADS_FORBIDDEN = {
    "file_uploads_disabled",
    "file_uploads_except_images_disabled",
    "file_upload_size_restricted",
    "file_type_not_allowed",
    "blocked_file_type",
    "storage_limit_reached",
    "restricted_action",
    "missing_scope",
    "not_allowed_token_type",
}


class Receipt(BaseModel):
    format: Literal[1] = 1
    status: Literal["intended", "done", "forbidden"] = "intended"
    channel: str
    thread: str = ""
    at: float = 0
    tag: str = ""
    ts: str = ""
    file: str = ""
    digest: str = ""
    # When a paced edit may go.
    turn: float = 0
    moves: int = 0


def digest(message: Json) -> str:
    return hashlib.sha256(json.dumps(message, sort_keys=True).encode()).hexdigest()[:16]


class Outbox:
    def __init__(self, slack: Slack, store: Store, traffic: Traffic, lease: Lease, settle_seconds: float) -> None:
        self._slack, self._store, self._traffic, self._lease = slack, store, traffic, lease
        self._meeting_id, self._settle_seconds = lease.task.meeting, settle_seconds
        self.receipts = store.all(self._meeting_id, Part.RECEIPTS, Receipt)

    def done(self, name: str) -> Receipt | None:
        receipt = self.receipts.get(name)
        return receipt if receipt and receipt.status == "done" else None

    def keep(self, name: str, receipt: Receipt) -> Receipt:
        self._store.put(self._meeting_id, Part.RECEIPTS, name, receipt)
        self.receipts[name] = receipt
        return receipt

    def forget(self, name: str) -> None:
        self._store.drop(self._meeting_id, Part.RECEIPTS, name)
        self.receipts.pop(name, None)

    def post(self, name: str, channel: str, thread: str, message: Json) -> Receipt:
        if receipt := self.landed(name):
            return receipt
        now = time.time()
        receipt = Receipt(
            channel=channel, thread=thread, at=now, tag=f"{self._meeting_id}:{name}:{now}", digest=digest(message)
        )
        self._lease.confirm()
        self.keep(name, receipt)
        try:
            posted = self._with_text_fallback(
                "chat.postMessage",
                message,
                channel=channel,
                thread_ts=thread or None,
                metadata={"event_type": TAG, "event_payload": {"tag": receipt.tag}},
                unfurl_links=False,
                unfurl_media=False,
            )
        except (Refused, Throttled):
            self.forget(name)
            raise
        return self.keep(name, receipt.model_copy(update={"status": "done", "ts": posted["ts"]}))

    def landed(self, name: str) -> Receipt | None:
        """The receipt of a post that is in Slack, looking there if its reply never came."""
        receipt = self.receipts.get(name)
        if receipt is None or receipt.status == "done":
            return receipt
        if (wait := receipt.at + self._settle_seconds - time.time()) > 0:
            raise Throttled("settling", wait)  # It may still be on its way.
        oldest = f"{receipt.at - CLOCK_SLACK_SECONDS:.6f}"
        for message in self._slack.messages(
            receipt.channel, receipt.thread, False, oldest=oldest, include_all_metadata=True
        ):
            if message.get("metadata", {}).get("event_payload", {}).get("tag") == receipt.tag:
                return self.keep(name, receipt.model_copy(update={"status": "done", "ts": message["ts"]}))
        return None

    def update(self, name: str, message: Json) -> None:
        receipt = self.receipts[name]
        if receipt.digest != digest(message):
            # If the reply is lost, nothing is known of what Slack shows.
            self.keep(name, receipt.model_copy(update={"digest": "", "turn": 0}))
            self._with_text_fallback("chat.update", message, channel=receipt.channel, ts=receipt.ts)
            self.keep(name, receipt.model_copy(update={"digest": digest(message), "turn": 0}))

    def upload(self, name: str, channel: str, thread: str) -> bool:
        """False if the workspace forbids it."""
        label = f"file:{name}"
        receipt = self.receipts.get(label)
        if receipt and receipt.status != "intended":
            return receipt.status == "done"
        try:
            if not (receipt and self._is_shared(receipt)):
                receipt = receipt or self.keep(label, self._send_file(name, channel, thread))
                self._complete(label, receipt, name, channel, thread)
        except Refused as refusal:
            if refusal.slack_code not in UPLOADS_FORBIDDEN:
                raise
            self.keep(label, Receipt(status="forbidden", channel=channel))
            return False
        self.keep(label, receipt.model_copy(update={"status": "done"}))
        return True

    def withdraw(self, name: str) -> None:
        """Delete what a receipt stands for. Whatever Slack refuses to delete is gone already, or beyond our reach."""
        receipt = self.receipts[name]
        try:
            if receipt.file:
                self._call("files.delete", file=receipt.file)
            elif receipt.tag and (posted := self.landed(name)):
                self._call("chat.delete", channel=posted.channel, ts=posted.ts)
        except Refused:
            pass
        self.forget(name)

    def _send_file(self, name: str, channel: str, thread: str) -> Receipt:
        content = self._store.file(self._meeting_id, name) or b"\n"
        ticket = self._call("files.getUploadURLExternal", filename=name, length=len(content))
        self._slack.send_bytes(ticket["upload_url"], content)
        self._lease.confirm()
        return Receipt(channel=channel, thread=thread, file=ticket["file_id"])

    def _complete(self, label: str, receipt: Receipt, name: str, channel: str, thread: str) -> None:
        """An upload can be completed only once, so repeating this with the same id cannot double it."""
        files = json.dumps([{"id": receipt.file, "title": name}])
        try:
            self._call("files.completeUploadExternal", files=files, channel_id=channel, thread_ts=thread)
        except Refused:
            if not receipt.at:
                self.keep(label, receipt.model_copy(update={"at": time.time()}))
            elif time.time() > receipt.at + SHARE_SETTLES_SLOWER * self._settle_seconds:
                self.forget(label)  # Still refused, and never shared: start again with a new id.
            raise

    def _is_shared(self, receipt: Receipt) -> bool:
        try:
            return any(self._call("files.info", file=receipt.file)["file"].get("shares", {}).values())
        except Refused:
            return False

    def _with_text_fallback(self, method: str, message: Json, **args: Any) -> Json:
        try:
            return self._call(method, **message, **args)
        except Refused as refusal:
            if refusal.slack_code not in ("invalid_blocks", "msg_too_long", "msg_blocks_too_long"):
                raise
        buttons = [block for block in message["blocks"] if block["type"] == "actions"]
        summary = {"type": "section", "text": {"type": "mrkdwn", "text": message["text"], "verbatim": True}}
        return self._call(method, text=message["text"], blocks=[summary, *buttons], **args)

    def _call(self, method: str, **args: Any) -> Json:
        """One 429 holds every bot back. Posts are limited by channel, and the rest by workspace."""
        scope = f"{method}:{args['channel']}" if method == "chat.postMessage" else method
        if wait := self._traffic.paused_for(scope):
            raise Throttled("paused", wait)
        try:
            return self._slack.call(method, **args)
        except Throttled as throttled:
            self._traffic.pause(scope, throttled.retry_after)
            raise
