"""A game whose interview is over. It has no code, so it needs no Node.js."""

JOURNAL = ".didp/game.jsonl"
ANSWERS = {
    "idea": "Collect shells",
    "components": "Cards",
    "turns": "In turn",
    "round_end": "When all have played",
    "game_end": "After five rounds",
    "win": "Most shells",
}


def interview(repo):
    repo.ok("start", "--workflow", "game", "Tide Pools")
    for key, text in ANSWERS.items():
        repo.ok("answer", key, text)
    repo.ok("advance")
    return repo
