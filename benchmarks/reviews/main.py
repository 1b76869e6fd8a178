"""Prepare changes for a review, and judge the reviews. The README has the method."""

from argparse import ArgumentParser
from pathlib import Path

from cases import all_cases
from judge import describe, read_result, totals
from prepare import prepare


def main() -> None:
    cases = {case.name: case for case in all_cases()}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["prepare", "judge"])
    parser.add_argument("folder", type=Path, help="a scratch folder outside this repository")
    parser.add_argument("names", nargs="*", help="only these cases")
    arguments = parser.parse_args()
    roots = {name: arguments.folder.resolve() / name for name in arguments.names or cases}
    for name, root in roots.items():
        if name not in cases:
            parser.error(f"there is no case {name}; choose from {', '.join(cases)}")
        if arguments.step == "prepare" and root.exists():
            parser.error(f"{root} exists already; name another folder")
        if arguments.step == "judge" and not root.exists():
            parser.error(f"{root} is missing; run `prepare` first")
    if arguments.step == "prepare":
        for name, root in roots.items():
            print(prepare(cases[name], root), flush=True)
    else:
        results = [read_result(cases[name], root) for name, root in roots.items()]
        print(*map(describe, results), totals(results), sep="\n\n")


if __name__ == "__main__":
    main()
