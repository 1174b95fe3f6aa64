"""An HTTP server on loopback, and waiting for a state."""

import json
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def until(probe, seconds=30):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if result := probe():
            return result
        time.sleep(0.02)
    raise AssertionError(f"still waiting after {seconds} s, at line {probe.__code__.co_firstlineno}")


def unused_port():
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        return holder.getsockname()[1]


class Visit(BaseHTTPRequestHandler):
    def begin(self, status, headers):
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()

    def send(self, body, status=200, headers=None):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.begin(status, {"Content-Type": "application/json", "Content-Length": len(content), **(headers or {})})
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class Loopback:
    """Subclasses answer in `serve`."""

    def __init__(self):
        def visit(request):
            length = int(request.headers.get("Content-Length", 0))
            with suppress(ConnectionError):
                request.content = request.rfile.read(length)
                # A sender that was killed leaves half a request.
                if len(request.content) == length:
                    self.serve(request)

        server = type("Server", (ThreadingHTTPServer,), {"request_queue_size": 2048})
        self._server = server(("127.0.0.1", 0), type("Handler", (Visit,), {"do_GET": visit, "do_POST": visit}))
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()
