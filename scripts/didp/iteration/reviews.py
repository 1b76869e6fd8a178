"""What the record and the report say about the reviews of an iteration."""

from contextlib import suppress

from didp.iteration.changes import changes_since, work_files
from didp.iteration.iteration import Iteration
from didp.iteration.ledger import REVIEW
from didp.proving.change import BaselineUnavailable
from didp.proving.paths import is_source_code, is_test
from didp.text.escaping import listed


def reviews_in_words(work: Iteration) -> list[str]:
    """Who has reviewed and what they found, or that nobody did."""
    lines = []
    for review in work.ledger.reviews:
        found = "No fault was found."
        if review.finding:
            found = f"These tests of theirs failed: {listed(review.finding['tests'])}."
        lines.append(f"Reviewed by {review.reviewer}. {found}")
    if lines:
        return lines
    if why := work.ledger.waivers.get(REVIEW):
        return [f"Nobody has reviewed this work. A person waived the review: {why}"]
    return ["Nobody has reviewed this work."]


def changed_since_the_review(work: Iteration, *, on_record: bool = False) -> list[str]:
    """The code that differs from what the last reviewer saw."""
    ledger = work.ledger
    if not ledger.reviews:
        return []
    if on_record:
        return list(ledger.unreviewed)
    with suppress(BaselineUnavailable):
        paths = work_files(work, changes_since(work, ledger.reviews[-1].snapshot))
        return [path for path in paths if is_source_code(path) and not is_test(path)]
    return []
