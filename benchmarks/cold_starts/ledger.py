"""The small application that the /didp scenarios work on."""

FILES = {
    ".gitignore": "__pycache__/\nledger.json\n",
    "README.md": "# ledger\n\nRun `python -m ledger add DATE AMOUNT NOTE` or `total`.\n\n"
    "Test it with `python -m pytest -q`.\n",
    "ledger/__init__.py": "",
    "ledger/store.py": """\
import json
from pathlib import Path

PATH = Path("ledger.json")


def load():
    return json.loads(PATH.read_text()) if PATH.exists() else []


def add(date, amount, note):
    entry = {"date": date, "cents": round(float(amount) * 100), "note": note}
    PATH.write_text(json.dumps([*load(), entry]))
""",
    "ledger/__main__.py": """\
import argparse

from ledger import store


def main(argv=None):
    parser = argparse.ArgumentParser(prog="ledger")
    commands = parser.add_subparsers(dest="command", required=True)
    add = commands.add_parser("add")
    for name in ("date", "amount", "note"):
        add.add_argument(name)
    commands.add_parser("total")
    args = parser.parse_args(argv)
    if args.command == "add":
        store.add(args.date, args.amount, args.note)
    else:
        print(f"{sum(entry['cents'] for entry in store.load()) / 100:.2f}")


if __name__ == "__main__":
    main()
""",
    "tests/test_total.py": """\
from ledger.__main__ import main


def test_total(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    main(["add", "2026-01-02", "3.50", "tea"])
    main(["total"])
    assert capsys.readouterr().out == "3.50\\n"
""",
}
