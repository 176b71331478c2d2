"""What the store knows of trials, drugs and results, as far as it bears on search."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from tantivy import Query

from assay.evidence.drugs import spelling
from assay.model.errors import Outdated
from assay.search import index
from assay.search.lexical import Candidate
from assay.search.shelf import Shelf
from assay.store.snapshot import Row, Snapshot

_OUTDATED = 0.6
_JUST_BELOW = 0.99

_MARKS = """
    SELECT locator, status, nct_id, endpoint, reason, superseded_by_locator FROM gold.evidence
    WHERE status <> 'standing' AND locator IS DISTINCT FROM superseded_by_locator
    UNION SELECT locator, 'retracted', NULL, NULL, 'the paper was retracted', NULL FROM gold.articles
    WHERE retracted_on NOT NULL
    ORDER BY ALL
"""
_OF_TRIALS = """
    WITH wanted AS (SELECT unnest(?::VARCHAR[]) AS spelling),
    named AS (
        SELECT nct_id, doc_id FROM gold.trial_arms
        WHERE lower(nct_id) IN (FROM wanted) OR regexp_replace(lower(acronym), '[^\\pL\\d]', '', 'g') IN (FROM wanted)
    ),
    numbers AS (SELECT nct_id FROM named UNION SELECT upper(spelling) FROM wanted)
    SELECT doc_id AS place FROM named
    UNION SELECT locator FROM gold.evidence WHERE nct_id IN (FROM numbers)
    UNION SELECT doc_id FROM gold.articles, numbers WHERE list_contains(string_split(nct_ids, ' '), nct_id)
"""
_KEYS = "SELECT drug_key FROM gold.drug_names WHERE spelling IN (SELECT unnest(?::VARCHAR[]))"


class Mark(NamedTuple):
    status: str
    note: str
    by: list[str]
    """The locators of the pages that stand in its place."""


class Clinical:
    def __init__(self, snapshot: Snapshot, shelf: Shelf) -> None:
        self._snapshot = snapshot
        self._text_ids = {document.row["doc_id"]: text_id for text_id, document in shelf.documents.items()}
        outdated = defaultdict(list)
        for row in self._rows(_MARKS):
            outdated[row["locator"]].append(row)
        self.marks = {locator: _mark(rows) for locator, rows in outdated.items()}

    def of_trials(self, names: Sequence[str]) -> Query:
        """A trial's record and its reports, whichever of its names they use."""
        places = (
            [row["place"].partition("#p") for row in self._rows(_OF_TRIALS, list(map(spelling, names)))]
            if names
            else []
        )
        held = [(self._text_ids[doc_id], page) for doc_id, _, page in places if doc_id in self._text_ids]
        pages = [str(index.PageKey(text_id, int(page))) for text_id, page in held if page]
        return index.any_of([index.among("page", pages), index.among("text_id", [t for t, page in held if not page])])

    def other_names(self, name: str) -> list[str]:
        """None for a combination, whose ingredients are other drugs."""
        sql = f"""SELECT DISTINCT name FROM gold.drug_names WHERE kind IN ('generic', 'code')
                  AND drug_key IN ({_KEYS} GROUP BY 1 QUALIFY count(*) OVER () = 1) ORDER BY 1"""
        return [row["name"] for row in self._rows(sql, [spelling(name)])]

    def of_drugs(self, names: Sequence[str]) -> Query:
        """A record names its drugs on one page, and is about them on all."""
        sql = f"SELECT DISTINCT doc_id FROM gold.trial_arms WHERE drug_key IN ({_KEYS})"
        rows = self._rows(sql, list(map(spelling, names))) if names else []
        return index.among(
            "text_id", [self._text_ids[row["doc_id"]] for row in rows if row["doc_id"] in self._text_ids]
        )

    def demoted(self, ranked: list[Candidate]) -> list[Candidate]:
        """A page whose evidence does not stand counts for less, and never comes before the page that replaces it."""
        by_locator = {candidate.locator: candidate for candidate in ranked}
        marked = [(by_locator[locator], self.marks[locator]) for locator in by_locator if locator in self.marks]
        for candidate, _ in marked:
            candidate.score *= _OUTDATED
        scores = {locator: candidate.score for locator, candidate in by_locator.items()}
        for candidate, mark in marked:
            candidate.score = min([candidate.score, *(_JUST_BELOW * scores[by] for by in mark.by if by in scores)])
        return sorted(ranked, key=lambda candidate: -candidate.score)

    def _rows(self, sql: str, *parameters: Any) -> list[Row]:
        # A snapshot that an earlier release published has none of these views.
        with suppress(Outdated):
            return self._snapshot.rows(sql, parameters)
        return []


def _mark(rows: list[Row]) -> Mark:
    if any(row["status"] == "retracted" for row in rows):
        return Mark("retracted", "the paper was retracted", [])
    notes = (
        f"{row['endpoint']} of {row['nct_id']}, by {row['superseded_by_locator']} ({row['reason']})" for row in rows
    )
    return Mark("superseded", "; ".join(notes), [row["superseded_by_locator"] for row in rows])
