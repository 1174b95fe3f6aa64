"""The Bolt app, over Socket Mode or HTTP."""

import logging
import re
import threading
from collections.abc import Callable, Iterable
from typing import Any

from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_bolt.authorization import AuthorizeResult
from waitress.server import create_server

from bot.listeners.buttons import ACTIONS, on_button
from bot.listeners.command import on_command, on_shortcut
from bot.listeners.desk import Desk
from bot.listeners.forms import on_form
from bot.listeners.messages import on_message
from bot.slack import Slack
from roundtable.problems import Problem
from workers.connection import StorageError

LISTENER_THREADS = 16
MAX_REQUEST_BYTES = 2**20


def build_app(desk: Desk, slack: Slack) -> App:
    me = desk.me
    known = AuthorizeResult(
        enterprise_id=me.enterprise or None,
        team_id=me.team,
        bot_token=slack.client.token,
        bot_id=me.bot,
        bot_user_id=me.user,
    )
    # Bolt warns that it will use `authorize` and not the token, which is what we want: it saves a call.
    logging.getLogger("slack_bolt").setLevel(logging.ERROR)
    app = App(
        name="roundtable",
        logger=logging.getLogger("slack_bolt"),
        client=slack.client,
        authorize=lambda: known,
        signing_secret=desk.settings.slack_signing_secret.get_secret_value(),
        request_verification_enabled=not desk.settings.slack_app_token.get_secret_value(),
        # Each request is recorded before it is acknowledged, so a crash in between makes Slack send it again.
        process_before_response=True,
    )
    app.command(re.compile(".*"))(lambda ack, body: on_command(desk, ack, body))
    app.shortcut("review_message")(lambda ack, body: on_shortcut(desk, ack, body))
    app.action(re.compile(f"^({'|'.join(ACTIONS)})$"))(lambda ack, body: on_button(desk, ack, body))
    app.view(re.compile("^(new|edit|revision)$"))(lambda ack, body: on_form(desk, ack, body))
    for kind in ("app_mention", "message"):
        app.event(kind)(lambda event: on_message(desk, event))
    return app


def listen(app: App, desk: Desk) -> Callable[[], None]:
    """Start receiving from Slack. Returns how to stop."""
    if app_token := desk.settings.slack_app_token.get_secret_value():
        handler = SocketModeHandler(app, app_token, concurrency=LISTENER_THREADS)
        handler.connect()
        return handler.close
    return _serve_http(app, desk)


def _serve_http(app: App, desk: Desk) -> Callable[[], None]:
    events, closing = SlackRequestHandler(app), threading.Event()

    def route(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        if environ["PATH_INFO"] != "/healthz" and not closing.is_set():
            return events(environ, start_response)
        try:
            healthy = not closing.is_set() and desk.store.redis.ping()
        except StorageError:
            healthy = False
        start_response("200 OK" if healthy else "503 Service Unavailable", [("content-type", "text/plain")])
        return [b"ok\n" if healthy else b"unavailable\n"]

    settings = desk.settings
    try:
        server = create_server(
            route,
            host=settings.host,
            port=settings.port,
            threads=LISTENER_THREADS,
            connection_limit=1000,
            asyncore_use_poll=True,
            max_request_body_size=MAX_REQUEST_BYTES,
        )
    except (OSError, ValueError) as error:
        raise Problem("port_taken", port=settings.port, why=str(error)) from None
    threading.Thread(target=server.run, daemon=True).start()
    return closing.set
