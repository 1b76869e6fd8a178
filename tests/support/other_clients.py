"""Codex, Gemini CLI and Copilot CLI from npm, each with a mock of its maker's API.

A script's calls are written as Claude Code's, and each mock words them for its own client.
"""

import json
import os
import subprocess
from uuid import uuid4

from support.model import Api
from support.runs import put_on_path
from support.template import CACHE


class Client:
    """With nothing of this machine's own settings."""

    def __init__(self, home):
        self.home = home
        self.path = put_on_path(home, self.name, npm_program(self.package, self.name))
        (home / "tmp").mkdir()

    def environment(self, url):
        return {
            "PATH": self.path,
            "HOME": str(self.home),
            "TMPDIR": str(self.home / "tmp"),
            "XDG_CACHE_HOME": os.environ["XDG_CACHE_HOME"],  # didp's packages
            **self.point_at(url),
        }

    def save(self, path, text):
        (self.home / path).parent.mkdir(exist_ok=True)
        (self.home / path).write_text(text)


class ResponsesApi(Api):
    def reply(self, request):
        action = self.next_action(request)
        if isinstance(action, str):
            content = [{"type": "output_text", "text": action}]
            item = {"type": "message", "role": "assistant", "id": uuid4().hex, "content": content}
        elif action["name"] == "Bash":
            arguments = json.dumps({"cmd": action["input"]["command"], "yield_time_ms": 30_000})
            item = {"type": "function_call", "name": "exec_command", "arguments": arguments}
        else:
            lines = [f"+{line}" for line in action["input"]["content"].splitlines()]
            start = ["*** Begin Patch", f"*** Add File: {action['input']['file_path']}"]
            patch = "\n".join([*start, *lines, "*** End Patch"])
            item = {"type": "custom_tool_call", "name": "apply_patch", "input": patch}
        response = {"id": uuid4().hex}
        return [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": {"call_id": uuid4().hex, **item}},
            {"type": "response.completed", "response": response},
        ]


class Codex(Client):
    name, package, api = "codex", "@openai/codex@0.177.3", ResponsesApi

    def point_at(self, url):
        settings = f"""
            model_provider = "mock"
            check_for_update_on_startup = false
            analytics.enabled = false
            feedback.enabled = false
            features.plugins = false
            [model_providers.mock]
            name = "mock"
            base_url = "{url}/v1"
            env_key = "MOCK_KEY"
            wire_api = "responses"
            request_max_retries = 0
            stream_max_retries = 0
        """
        self.save(".codex/config.toml", settings)
        return {"MOCK_KEY": "made-up"}


class GeminiApi(Api):
    def reply(self, request):
        action = self.next_action(request) if request.get("tools") else "{}"
        if isinstance(action, str):
            part = {"text": action}
        else:
            name = "run_shell_command" if action["name"] == "Bash" else "write_file"
            part = {"functionCall": {"name": name, "args": action["input"]}}
        content = {"role": "model", "parts": [part]}
        return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


class Gemini(Client):
    name, package, api = "gemini", "@google/gemini-cli@0.72.0", GeminiApi

    def point_at(self, url):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-flash"},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {
                "enableAutoUpdate": False,
                "enableAutoUpdateNotification": False,
                "maxAttempts": 1,
            },
        }
        self.save(".gemini/settings.json", json.dumps(settings))
        return {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "made-up"}


class ChatApi(Api):
    def reply(self, request):
        action = self.next_action(request) if request.get("tools") else "Done."
        if isinstance(action, str):
            delta, reason = {"content": action}, "stop"
        else:
            given = action["input"]
            if action["name"] == "Bash":
                name, arguments = "bash", {**given, "description": "A step", "initial_wait": 120}
            else:
                name = "create"
                arguments = {"path": given["file_path"], "file_text": given["content"]}
            function = {"name": name, "arguments": json.dumps(arguments)}
            call = {"index": 0, "id": uuid4().hex, "type": "function", "function": function}
            delta, reason = {"tool_calls": [call]}, "tool_calls"
        chunk = {"id": uuid4().hex, "object": "chat.completion.chunk", "model": request["model"]}
        return [
            chunk | {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
            chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]},
            "[DONE]",
        ]


class Copilot(Client):
    name, package, api = "copilot", "@github/copilot@1.0.102", ChatApi

    def point_at(self, url):
        return {
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": "made-up",
            "COPILOT_MODEL": "mock",
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
        }


def npm_program(package, name):
    folder = CACHE / "tools" / package.rpartition("/")[2].replace("@", "-")
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "done").exists():
        options = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run(["npm", "install", *options, package], check=True)
        (folder / "done").touch()
    return folder / "node_modules/.bin" / name
