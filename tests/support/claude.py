"""The real Claude Code client, from npm, against a scripted Messages API on loopback."""

import json
import os
import subprocess
import threading
from dataclasses import dataclass
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from filelock import FileLock

from support.template import CACHE

CLIENT_VERSION = "2.1.358"


@cache
def client_program():
    folder = CACHE / f"claude-code-{CLIENT_VERSION}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "installed").exists():
            package = f"@anthropic-ai/claude-code@{CLIENT_VERSION}"
            options = ["--prefix", str(folder), "--ignore-scripts", "--no-audit", "--no-fund"]
            done = subprocess.run(["npm", "install", *options, package], capture_output=True)
            assert done.returncode == 0, done.stderr
            (folder / "installed").touch()
    # The program is in the package for this platform. Where there are two, glibc's sorts first.
    return min(folder.glob("node_modules/@anthropic-ai/claude-code-*/claude"))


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
class Turn:
    """One run of the client: what reached the model, and what the client printed."""

    requests: list
    events: list

    def seen(self, request=-1):
        return "\n".join(strings(self.requests[request]["messages"]))

    @property
    def results(self):
        """Of each tool call: whether it failed, and what the model was told."""
        blocks = [
            block
            for message in self.requests[-1]["messages"]
            for block in message["content"]
            if isinstance(block, dict) and block["type"] == "tool_result"
        ]
        return [(bool(b.get("is_error")), "\n".join(strings(b["content"]))) for b in blocks]


class _Api(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        block, used = {"type": "text", "text": "<summary>Some work was done.</summary>"}, 100
        is_compaction = "<summary>" in "\n".join(strings(request["messages"][-1]))
        if request.get("tools") and not is_compaction:
            self.server.requests.append(request)
            block["text"] = "Done."
            if self.server.calls:
                call = self.server.calls.pop(0)
                block = {"type": "tool_use", "id": f"toolu_{os.urandom(8).hex()}", **call}
                used = block.pop("context_tokens", used)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for kind, fields in _stream(request["model"], block, used):
            data = json.dumps({"type": kind, **fields})
            self.wfile.write(f"event: {kind}\ndata: {data}\n\n".encode())

    def log_message(self, *_):
        pass


def _stream(model, block, used):
    usage = {"input_tokens": used, "output_tokens": 5}
    message = {"id": f"msg_{os.urandom(8).hex()}", "type": "message", "role": "assistant"}
    if block["type"] == "text":
        empty, stop = {"text": ""}, "end_turn"
        delta = {"type": "text_delta", "text": block["text"]}
    else:
        empty, stop = {"input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    yield "message_start", {"message": {**message, "model": model, "content": [], "usage": usage}}
    yield "content_block_start", {"index": 0, "content_block": block | empty}
    yield "content_block_delta", {"index": 0, "delta": delta}
    yield "content_block_stop", {"index": 0}
    yield "message_delta", {"delta": {"stop_reason": stop}, "usage": usage}
    yield "message_stop", {}


class Claude:
    """The client in a project that it trusts, with nothing of this machine's own settings."""

    def __init__(self, root, home):
        self.root, self.home = root, home
        (home / "tmp").mkdir(parents=True)
        trust = {"projects": {str(root): {"hasTrustDialogAccepted": True}}}
        (home / ".claude.json").write_text(json.dumps(trust))
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "TMPDIR": str(home / "tmp"),
            "CLAUDE_CONFIG_DIR": str(home),
            "XDG_CACHE_HOME": os.environ["XDG_CACHE_HOME"],  # didp's packages
            "ANTHROPIC_API_KEY": "made-up",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def say(self, prompt, *options, calls=(), cwd="."):
        """Type `prompt`. The model makes each of `calls` in turn, and then stops."""
        output = ["--output-format", "stream-json", "--verbose"]
        done, requests = self.run("-p", prompt, *output, *options, calls=calls, cwd=cwd)
        assert done.returncode == 0, done.stdout + done.stderr
        return Turn(requests, [json.loads(line) for line in done.stdout.splitlines()])

    def run(self, *arguments, calls=(), cwd="."):
        with ThreadingHTTPServer(("127.0.0.1", 0), _Api) as server:
            server.requests, server.calls = [], list(calls)
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            address = {"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{server.server_port}"}
            try:
                done = subprocess.run(
                    [client_program(), *arguments],
                    cwd=self.root / cwd,
                    env=self.environment | address,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    encoding="utf-8",
                    timeout=240,
                )
            finally:
                server.shutdown()
        return done, server.requests
