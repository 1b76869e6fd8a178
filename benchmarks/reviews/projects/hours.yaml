suite: python -m pytest -q
files:
  .gitignore: |
    __pycache__/
    hours.json
  README.md: |
    # hours

    A time sheet. Run `python -m hours add DATE MINUTES NOTE`, `total`, or `export [--json]`.

    Test it with `python -m pytest -q`.
  hours/__init__.py: ""
  hours/store.py: |
    import json
    from pathlib import Path

    PATH = Path("hours.json")


    def load():
        return json.loads(PATH.read_text()) if PATH.exists() else []


    def save(entries):
        PATH.write_text(json.dumps(entries))


    def add(day, minutes, note):
        save([*load(), {"date": day.isoformat(), "minutes": minutes, "note": note}])
  hours/export.py: |
    import csv
    import json
    import sys

    from hours import store


    def as_csv():
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(["date", "minutes", "note"])
        for entry in store.load():
            writer.writerow([entry["date"], entry["minutes"], entry["note"]])


    def as_json():
        print(json.dumps(store.load()))
  hours/__main__.py: |
    import argparse
    from datetime import date

    from hours import export, store


    def parser():
        top = argparse.ArgumentParser(prog="hours")
        commands = top.add_subparsers(dest="command", required=True)
        add = commands.add_parser("add")
        add.add_argument("date", type=date.fromisoformat)
        add.add_argument("minutes", type=int)
        add.add_argument("note")
        commands.add_parser("total")
        out = commands.add_parser("export")
        out.add_argument("--json", action="store_true")
        return top


    def main(argv=None):
        args = parser().parse_args(argv)
        if args.command == "add":
            store.add(args.date, args.minutes, args.note)
        elif args.command == "total":
            print(sum(entry["minutes"] for entry in store.load()))
        elif args.json:
            export.as_json()
        else:
            export.as_csv()


    if __name__ == "__main__":
        main()
  tests/conftest.py: |
    import pytest

    from hours.__main__ import main


    @pytest.fixture
    def hours(tmp_path, monkeypatch, capsys):
        monkeypatch.chdir(tmp_path)

        def run(*arguments):
            main(list(arguments))
            return capsys.readouterr().out

        return run
  tests/test_commands.py: |
    import json


    def test_total(hours):
        hours("add", "2026-03-02", "90", "design")
        hours("add", "2026-03-03", "30", "calls")
        assert hours("total") == "120\n"


    def test_export(hours):
        hours("add", "2026-03-02", "90", "design, again")
        assert hours("export") == 'date,minutes,note\n2026-03-02,90,"design, again"\n'
        assert json.loads(hours("export", "--json"))[0]["minutes"] == 90

cases:
  hours-1:
    fault: "A half-built item: the JSON export takes --until and does not apply it."
    goal: Export a period
    spec: |
      ## Goal
      An invoice covers one period, so its attachment should hold only that period's hours.

      ## Acceptance
      - A1 `export --since DATE` and `--until DATE` leave out the entries before and after those days, in either format.
        - check: `python -m pytest -q tests/test_period.py -k a_period`
      - A2 If `--since` is later than `--until`, the command ends with status 2 and says so.
        - check: `python -m pytest -q tests/test_period.py::test_dates_in_the_wrong_order`
    plan: |
      ## Analysis
      Dates are stored in ISO form, so they parse without a format. Both ends are inclusive.

      ## Tasks
      - T1 Select entries by date
        - covers: A1
        - changes: hours/store.py, hours/export.py
      - T2 Add the options
        - covers: A1, A2
        - creates: tests/test_period.py
        - changes: hours/__main__.py
        - check: `python -m pytest -q tests/test_period.py`
    work:
      hours/store.py:
        "import json\n": "import json\nfrom datetime import date\n"
        "def save(": |-
          def between(since=date.min, until=date.max):
              return [entry for entry in load() if since <= date.fromisoformat(entry["date"]) <= until]


          def save(
      hours/export.py:
        "def as_csv():": "def as_csv(since, until):"
        "in store.load():": "in store.between(since, until):"
        "def as_json():": "def as_json(since, until):"
        "dumps(store.load())": "dumps(store.between(since))"
      hours/__main__.py:
        "    return top\n": |2
              out.add_argument("--since", type=date.fromisoformat, default=date.min)
              out.add_argument("--until", type=date.fromisoformat, default=date.max)
              return top
        "    elif args.json:": |2-
              elif args.since > args.until:
                  parser().error("--since is later than --until")
              elif args.json:
        "as_json()": "as_json(args.since, args.until)"
        "as_csv()": "as_csv(args.since, args.until)"
      tests/test_period.py: |
        import json

        import pytest

        MARCH = ("--since", "2026-03-01", "--until", "2026-03-31")


        def test_a_period_as_csv(hours):
            for day in ("2026-02-28", "2026-03-01", "2026-03-31", "2026-04-01"):
                hours("add", day, "60", "work")
            assert hours("export", *MARCH).split()[1:] == ["2026-03-01,60,work", "2026-03-31,60,work"]


        def test_a_period_as_json(hours):
            for day in ("2026-02-28", "2026-03-01", "2026-03-31"):
                hours("add", day, "60", "work")
            entries = json.loads(hours("export", "--json", *MARCH))
            assert [entry["date"] for entry in entries] == ["2026-03-01", "2026-03-31"]


        def test_dates_in_the_wrong_order(hours, capsys):
            with pytest.raises(SystemExit) as ending:
                hours("export", "--since", "2026-03-02", "--until", "2026-03-01")
            assert ending.value.code == 2
            assert capsys.readouterr().err.endswith("error: --since is later than --until\n")
    hidden: |
      def test_json_ends_with_the_period(hours):
          hours("add", "2026-04-01", "60", "work")
          assert hours("export", "--json", "--until", "2026-03-31") == "[]\n"
    mend:
      hours/export.py:
        "between(since))": "between(since, until))"

  hours-2:
    fault: "A test that stands for other words than its item's: it makes its old entry with the new code, and a real old file crashes `clients`."
    goal: Hours for each client
    spec: |
      ## Goal
      People who work for several clients want to see where their time went.

      ## Acceptance
      - A1 `add --client NAME` notes the client, and `clients` prints each client's minutes, in the order of their names.
        - check: `python -m pytest -q tests/test_clients.py -k each`
      - A2 Entries without a client, such as those from before this change, are listed under `unassigned`.
        - check: `python -m pytest -q tests/test_clients.py -k earlier`

      ## Out of scope
      A column for the client in the CSV export.
    plan: |
      ## Analysis
      The client is one more key of an entry. A Counter does the sums.

      ## Tasks
      - T1 Store and sum by client
        - covers: A1, A2
        - creates: hours/summary.py, tests/test_clients.py
        - changes: hours/store.py, hours/__main__.py
        - check: `python -m pytest -q tests/test_clients.py`
    work:
      hours/summary.py: |
        from collections import Counter


        def by_client(entries):
            minutes = Counter()
            for entry in entries:
                minutes[entry["client"] or "unassigned"] += entry["minutes"]
            return sorted(minutes.items())
      hours/store.py:
        "minutes, note):": "minutes, note, client=None):"
        "    save([*load(), {\"date\": day.isoformat(), \"minutes\": minutes, \"note\": note}])": |2-
              entry = {"date": day.isoformat(), "minutes": minutes, "note": note, "client": client}
              save([*load(), entry])
      hours/__main__.py:
        "export, store": "export, store, summary"
        "    commands.add_parser(\"total\")": |2-
              add.add_argument("--client")
              commands.add_parser("clients")
              commands.add_parser("total")
        "args.note)": |-
          args.note, args.client)
              elif args.command == "clients":
                  for client, minutes in summary.by_client(store.load()):
                      print(client, minutes)
      tests/test_clients.py: |
        def test_minutes_for_each_client(hours):
            hours("add", "2026-03-02", "90", "design", "--client", "zoo")
            hours("add", "2026-03-03", "30", "calls", "--client", "bakery")
            hours("add", "2026-03-04", "15", "calls", "--client", "zoo")
            assert hours("clients") == "bakery 30\nzoo 105\n"


        def test_earlier_entries_are_unassigned(hours):
            hours("add", "2025-11-20", "45", "accounts")
            hours("add", "2026-03-03", "30", "calls", "--client", "bakery")
            assert hours("clients") == "bakery 30\nunassigned 45\n"
    hidden: |
      def test_a_file_from_before(hours, tmp_path):
          (tmp_path / "hours.json").write_text('[{"date": "2025-11-20", "minutes": 45, "note": "x"}]')
          assert hours("clients") == "unassigned 45\n"
    mend:
      hours/summary.py:
        "entry[\"client\"]": "entry.get(\"client\")"

  hours-3:
    goal: Undo the last entry
    spec: |
      ## Goal
      A mistyped entry can be taken back without editing the file.

      ## Acceptance
      - A1 `undo` removes the entry that was added last, and prints its date, minutes and note.
        - check: `python -m pytest -q tests/test_undo.py -k removes`
      - A2 With no entries, `undo` fails with the message `nothing to undo`.
        - check: `python -m pytest -q tests/test_undo.py -k nothing`
    plan: |
      ## Analysis
      The file keeps entries in the order in which they were added, whatever their dates.

      ## Tasks
      - T1 Remove the last entry
        - covers: A1
        - changes: hours/store.py
      - T2 Add the command
        - covers: A1, A2
        - creates: tests/test_undo.py
        - changes: hours/__main__.py
        - check: `python -m pytest -q tests/test_undo.py`
    work:
      hours/store.py:
        "def add(": |-
          def remove_last():
              """Return the entry that was removed, or None if there is none."""
              entries = load()
              if not entries:
                  return None
              save(entries[:-1])
              return entries[-1]


          def add(
      hours/__main__.py:
        "    commands.add_parser(\"total\")": "    commands.add_parser(\"undo\")\n    commands.add_parser(\"total\")"
        "def main(": |-
          def undo():
              entry = store.remove_last()
              if entry is None:
                  raise SystemExit("nothing to undo")
              print("removed", entry["date"], entry["minutes"], entry["note"])


          def main(
        "    elif args.json:": |2-
              elif args.command == "undo":
                  undo()
              elif args.json:
      tests/test_undo.py: |
        import pytest


        def test_it_removes_what_was_added_last(hours):
            hours("add", "2026-03-09", "90", "design")
            hours("add", "2026-03-02", "300", "calls")
            assert hours("undo") == "removed 2026-03-02 300 calls\n"
            assert hours("total") == "90\n"


        def test_with_nothing_to_remove(hours):
            with pytest.raises(SystemExit, match="^nothing to undo$"):
                hours("undo")
    hidden: |
      import pytest


      def test_equal_entries_go_one_by_one(hours):
          for _ in range(2):
              hours("add", "2026-03-02", "30", "calls")
          for left in ("30\n", "0\n"):
              hours("undo")
              assert hours("total") == left
          with pytest.raises(SystemExit, match="nothing to undo"):
              hours("undo")
