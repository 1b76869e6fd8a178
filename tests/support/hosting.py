"""A game that `didp host` runs on loopback, and a device that speaks to it without a browser."""

import json
import os
import signal
import socket
import struct
import time
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from support.repo import Repo

LOOPBACK = ("--bind", "127.0.0.1", "--no-open")


class HostedRepo(Repo):
    def host(self, *flags):
        """The first start takes a port that the system picks, so that tests do not meet."""
        if not (self.root / ".didp/saves/last-start.json").exists():
            with socket.create_server(("127.0.0.1", 0)) as trial:
                flags += ("--port", trial.getsockname()[1])
        return self.ok("host", *LOOPBACK, *flags)

    def saved(self):
        return json.loads(self.read(".didp/saves/hosted.json"))["save"]

    def process_id(self, name="host"):
        return json.loads(self.read(f".didp/saves/{name}.json"))["pid"]

    def kill_host(self):
        leader = self.process_id()
        os.killpg(leader, signal.SIGKILL)
        os.waitpid(leader, 0)  # commands run in this process, so the host is its child


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.02)


def fetch(url, method="GET"):
    """The status and the body."""
    try:
        with build_opener(ProxyHandler({})).open(Request(url, method=method)) as response:
            return response.status, response.read()
    except HTTPError as error:
        with error:
            return error.code, error.read()


class Device:
    """Socket.IO over a WebSocket, by hand, so that it can also send what no page would.

    Raises ConnectionError when the host turns it away or hangs up.
    """

    def __init__(self, url):
        parts = urlsplit(url)
        assert parts.hostname == "127.0.0.1"
        self.socket = socket.create_connection((parts.hostname, parts.port), timeout=60)
        self.stream = self.socket.makefile("rb")
        self.received, self.state = [], None
        path = f"/socket.io/?EIO=4&transport=websocket&key={parts.path.rpartition('/')[2]}"
        headers = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13"
        nonce = f"Sec-WebSocket-Key: {'A' * 22}=="
        self.socket.sendall(
            f"GET {path} HTTP/1.1\r\nHost: x\r\n{headers}\r\n{nonce}\r\n\r\n".encode()
        )
        if b" 101 " not in self.stream.readline():
            self.close()
            raise ConnectionRefusedError
        while self.stream.readline().strip():
            pass
        self.read()
        self.write("40")
        self.wait_for(lambda state: state)

    def close(self):
        self.stream.close()
        self.socket.close()

    def write(self, text):
        data = text.encode()
        if len(data) < 126:
            head = struct.pack("!BB", 0x81, 0x80 | len(data))
        else:
            head = struct.pack("!BBQ", 0x81, 0xFF, len(data))
        self.socket.sendall(head + bytes(4) + data)

    def read(self):
        head = self.stream.read(2)
        if len(head) < 2 or head[0] == 0x88:
            raise ConnectionAbortedError
        length = head[1]
        if length > 125:
            length = int.from_bytes(self.stream.read(2 if length == 126 else 8), "big")
        text = self.stream.read(length).decode()
        self.received.append(text)
        if text == "2":
            self.write("3")
        elif text.startswith('42["state"'):
            self.state = json.loads(text[2:])[1]
        return text

    def wait_for(self, condition):
        while not condition(self.state):
            self.read()

    def ask(self, kind, message):
        """Why the host has refused it, or None."""
        self.write("421" + json.dumps([kind, message]))
        while True:
            text = self.read()
            if text.startswith("431"):
                return json.loads(text[3:])[0].get("refused")

    def move(self, name):
        """The message for the first move of that name."""
        sight = self.state["sight"]
        offer = next(offer for offer in sight["offers"] if offer["name"] == name)
        moment = {key: self.state[key] for key in ("game", "rulesVersion", "made")}
        moment["turn"] = sight["turn"]
        return moment | {key: offer[key] for key in ("action", "choice") if key in offer}
