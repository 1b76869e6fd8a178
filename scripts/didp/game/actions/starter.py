"""`starter`: lay down the starter game, never over a file, and install its packages."""

import json

from didp.engine.model.workflow import Usage
from didp.engine.storage.loaded_round import LoadedRound
from didp.game.runtimes import runtime_for
from didp.game.runtimes.starter import in_the_way, install_packages, missing_files

USAGE = Usage(store="checklist")


def run(work: LoadedRound, moving: bool) -> None:
    if not runtime_for(work.project.root).has_starter:
        return
    if path := in_the_way(work.files):
        work.notices.append(f"The sample game was left out, since {path} is another project's.")
        return
    for path, data in missing_files(work.files).items():
        if path == "game.json":
            name = work.answers().get("name", "Untitled Game")
            data = (json.dumps({"name": name}, ensure_ascii=False) + "\n").encode()
        work.files.write_bytes(path, data)

    def install() -> None:
        if trouble := install_packages(work.project.root):
            work.notices.append(trouble)

    work.after_commit.append(install)
