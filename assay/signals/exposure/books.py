"""What the FDA's books said on a day. An edition replaces the one before, and Drugs@FDA fills the gaps."""

from collections.abc import Iterator
from datetime import date
from itertools import pairwise
from operator import attrgetter
from typing import Any

import pandas as pd

from assay.signals.exposure.common import dated_rows, grouped

_application = attrgetter("application_no")
_patent = attrgetter("application_no", "product_no", "code")


class Editions:
    """The releases of one file."""

    def __init__(self, rows: pd.DataFrame, dated_by: str) -> None:
        """Of two that were published on one day, as undated imports are, the one that reaches further is the later."""
        self.all = sorted(
            grouped(dated_rows(rows.sort_values("locator")), attrgetter("doc_id")).values(),
            key=lambda rows: (
                rows[0].valid_from,
                max(getattr(row, dated_by) or date.min for row in rows),
                rows[0].doc_id,
            ),
        )

    def until(self, day: date) -> list[list[Any]]:
        return [rows for rows in self.all if rows[0].valid_from <= day]

    def on(self, day: date) -> list[Any]:
        return next(reversed(self.until(day)), [])


def _lapsed(edition: list[Any], following: list[Any]) -> list[Any]:
    """Substance patents that left the list by expiring. Forgetting them would move a loss on to a weaker patent."""
    substance = {_patent(row) for row in edition if row.kind == "substance"}
    running = {_patent(row) for row in edition if row.kind == "substance" and row.expires_on > following[0].valid_from}
    gone = substance - running - {_patent(row) for row in following if row.kind == "substance"}
    return [row for row in edition if _patent(row) in gone]


class Books:
    def __init__(self, products: pd.DataFrame, protections: pd.DataFrame) -> None:
        self.orange, self.purple, self.drugsfda = (
            Editions(products[products.book == book], "approved_on") for book in ("orange", "purple", "drugsfda")
        )
        is_patent = protections.kind != "exclusivity"
        self.patents, self.exclusivities = (Editions(protections[of], "expires_on") for of in (is_patent, ~is_patent))
        self._lapses = [(later[0].valid_from, _lapsed(rows, later)) for rows, later in pairwise(self.patents.all)]
        files = (self.orange, self.purple, self.drugsfda, self.patents, self.exclusivities)
        self.days = sorted({rows[0].valid_from for file in files for rows in file.all})

    def protections(self, day: date) -> dict[str, list[Any]]:
        lapsed = [row for since, rows in self._lapses if since <= day for row in rows]
        return grouped([*self.patents.on(day), *lapsed, *self.exclusivities.on(day)], _application)

    def products(self, day: date) -> list[Any]:
        listed = [*self.orange.on(day), *self.purple.on(day)]
        listed += self._from_drugsfda(day, set(map(_application, listed)))
        return [*listed, *self._named_later(self.protections(day).keys() - set(map(_application, listed)))]

    def _from_drugsfda(self, day: date, known: set[str]) -> list[Any]:
        """Its three files are joined. A reply of openFDA has only some applications, so each has its own last word."""
        products: dict[str, list[Any]] = {}
        holders: dict[str, Any] = {}
        approvals: dict[str, Any] = {}
        for edition in self.drugsfda.until(day):
            rows = [row for row in edition if row.application_no not in known]
            products |= grouped((row for row in rows if row.ingredient), _application)
            holders |= {row.application_no: row for row in rows if row.application_type}
            dated = sorted((row for row in rows if row.approved_on), key=attrgetter("approved_on"), reverse=True)
            approvals |= {row.application_no: row for row in dated}
        return [
            row._replace(
                application_type=holders[number].application_type,
                applicant=holders[number].applicant,
                approved_on=approvals[number].approved_on,
                locator=approvals[number].locator,
            )
            for number in sorted(products.keys() & holders.keys() & approvals.keys())
            for row in products[number]
        ]

    def _named_later(self, numbers: set[str]) -> Iterator[Any]:
        """Patents can come without their products. A number's name is identity, so any edition may give that alone."""
        for edition in self.orange.all:
            named = [row for row in edition if row.application_no in numbers]
            numbers = numbers - set(map(_application, named))
            yield from (
                row._replace(applicant=None, approved_on=None, discontinued=None, locator=None) for row in named
            )
