"""Write the JSON Schemas that editors use. Run it when a format's dataclass changes."""

import json
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from didp.engine.model.config import CONFIG_FORMAT, Config
from didp.engine.model.workflow import WORKFLOW_FORMAT, Workflow
from didp.iteration.state_format import STATE_FORMAT, IterationState

FOLDER = Path(__file__).resolve().parents[1] / "scaffold/.didp/schemas"
_NOTES = ("title", "default")
_FORMATS: dict[str, tuple[type, int]] = {
    "state": (IterationState, STATE_FORMAT),
    "config": (Config, CONFIG_FORMAT),
    "workflow": (Workflow, WORKFLOW_FORMAT),
}


def schemas() -> dict[str, str]:
    """Each schema's text, by the name of its file."""
    return {
        f"{name}.json": json.dumps(_schema(*format), indent=2) + "\n"
        for name, format in _FORMATS.items()
    }


def _schema(kind: type, newest: int) -> dict[str, Any]:
    schema = TypeAdapter(kind).json_schema()
    for record in (schema, *schema.get("$defs", {}).values()):
        for name, value in record["properties"].items():
            record["properties"][name] = _as_read(value, name not in record.get("required", ()))
    schema["properties"]["format"] = {"type": ["integer", "null"], "maximum": newest}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _as_read(value: dict[str, Any], optional: bool) -> dict[str, Any]:
    """Allow what the reader does: an empty value is the default, and one item is a list."""
    forms = value.get("anyOf") or [{k: v for k, v in value.items() if k not in _NOTES}]
    forms = forms + [form["items"] for form in forms if form.get("type") == "array"]
    if optional and {"type": "null"} not in forms:
        forms.append({"type": "null"})
    default = {"default": value["default"]} if "default" in value else {}
    return {**(forms[0] if len(forms) == 1 else {"anyOf": forms}), **default}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for file, text in schemas().items():
        (FOLDER / file).write_text(text)
