"""A model's API on loopback, which follows a script.

A script is a list of actions: a tool call, a text that ends the turn, an `HttpError`, or a function
that is called when its turn comes and returns one of those.
"""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def bash(command):
    return {"name": "Bash", "input": {"command": command}}


def write(path, content="new\n"):
    return {"name": "Write", "input": {"file_path": str(path), "content": content}}


def strings(value):
    if isinstance(value, str):
        return [value]
    children = value.values() if isinstance(value, dict) else value
    return (
        [s for child in children for s in strings(child)] if isinstance(value, dict | list) else []
    )


@dataclass
class HttpError(Exception):
    status: int
    error: dict
    headers: dict = field(default_factory=dict)


class Api(BaseHTTPRequestHandler):
    """A subclass has `reply(request)`, which returns the events of one maker's stream."""

    def next_action(self, request):
        self.server.requests.append(request)
        action = self.server.script.pop(0) if self.server.script else "Done."
        action = action() if callable(action) else action
        if isinstance(action, HttpError):
            raise action
        return action

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            status, headers = 200, {"Content-Type": "text/event-stream"}
            body = "".join(map(_server_sent, self.reply(request)))
        except HttpError as refusal:
            status, body = refusal.status, json.dumps({"type": "error", "error": refusal.error})
            headers = {"Content-Type": "application/json", **refusal.headers}
        with suppress(ConnectionError):  # a test may have killed the client
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def _server_sent(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


@contextmanager
def serving(api, script):
    """The server has `url`, and in `requests` those that the script has answered."""
    with ThreadingHTTPServer(("127.0.0.1", 0), api) as server:
        server.requests, server.script = [], list(script)
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
