"""The Python API's one object."""

import logging
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from assay.evidence import claims, gate
from assay.evidence.lookup import find_company
from assay.model.errors import AssayError
from assay.model.locator import Locator
from assay.model.time import as_first_day
from assay.research import graph, labels
from assay.research.assets import compare
from assay.research.catalysts import catalysts
from assay.research.changes import changes
from assay.research.estimates import Estimator, estimates
from assay.research.explain import explain
from assay.research.exposure import exposure
from assay.research.facts import facts
from assay.research.findings import findings
from assay.research.screen import screen
from assay.store.snapshot import Row, Snapshot

if TYPE_CHECKING:
    from assay.search.searcher import Searcher


class Reader:
    """One store as of one date. It keeps the snapshot that it opened, whatever is published later.

    A company is a ticker, a CIK or a name. Answers are the rows that the command line prints with `--json`.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    @property
    def as_of(self) -> date:
        return self._snapshot.as_of

    def screen(self, companies: Sequence[str] | str = (), **filters: Any) -> list[Row]:
        """The Danger Zone screen, worst first.

        Takes `verdicts`, `tiers`, `below_cash`, `max_runway`, `min_cap`, `max_cap`, `sort`, `descending` and `limit`.
        `runway_years` and `burn_to_cap` stand in for the store's thresholds.
        """
        return screen(self._snapshot, _listed(companies), **filters)

    def facts(self, company: str, measures: Sequence[str] | str = (), *, restated: bool = False) -> list[Row]:
        """Each version of each reported value. `restated` keeps only the periods whose value has changed."""
        return facts(self._snapshot, find_company(self._snapshot, company), _listed(measures), restated=restated)

    def explain(self, company: str, metric: str) -> Row:
        """A tree of formulas and operands, whose leaves are citations."""
        return explain(self._snapshot, find_company(self._snapshot, company), metric)

    def exposure(self, company: str | None = None, drug: str | None = None, *, limit: int | None = None) -> list[Row]:
        """Each brand's loss of exclusivity, Medicare spending, negotiation status and revenue, the largest first."""
        return exposure(self._snapshot, company, drug, limit=limit)

    def changes(self, since: date | str = "7d", companies: Sequence[str] | str = (), **filters: Any) -> list[Row]:
        """The findings that became public on or after a day, most material first.

        Takes `kinds`, `min_materiality` and `limit`.
        """
        return changes(self._snapshot, as_first_day(since, self.as_of), _listed(companies), **filters)

    def findings(self, company: str | None = None, detectors: Sequence[str] | str = (), **filters: Any) -> list[Row]:
        """A company's findings, or everyone's, the most worth reading first.

        After them, each detector that has none gives a row of kind `not_found` or `not_covered`, which says why.
        Takes `kinds`, `min_materiality` and `limit`.
        """
        return findings(self._snapshot, company, _listed(detectors), **filters)

    def catalysts(self, companies: Sequence[str] | str = (), **filters: Any) -> list[Row]:
        """Readouts, FDA dates and losses of exclusivity ahead: by default the next 90 days', across your holdings.

        Takes `days`, `holdings` and `types`.
        """
        rows, notes = catalysts(self._snapshot, _listed(companies), **filters)
        for note in notes:
            logging.getLogger("assay").warning(note)
        return rows

    def compare(self, drugs: Sequence[str] | str = (), **filters: Any) -> Row:
        """Assets side by side, with `warnings` and, for two drugs, `head_to_head`.

        Takes `indication`, `line`, `mechanism` and `endpoint`.
        """
        return compare(self._snapshot, _listed(drugs), **filters)

    def estimate(self, estimator: Estimator | None = None, **choices: Any) -> Row:
        """Fit the chance that a result is `at_least` or `at_most` a bar, and validate it on unseen sponsors.

        The estimator has `fit` and `predict_proba`, and is copied. Takes `pool`, and the filters of `compare`.
        """
        return estimates(self._snapshot, estimator, **choices)

    def graph(self, name: str | None = None, to: str | None = None, **limits: Any) -> Row:
        """The `nodes` and `edges` around a name, on the shortest paths `to` another, or of the whole graph.

        Takes `depth` and `limit`.
        """
        if name is not None and to is not None:
            return graph.paths(self._snapshot, name, to, **limits)
        return graph.neighbours(self._snapshot, name or to, **limits)

    def labels(self, name: str | None = None, *, versions: bool = False) -> list[Row]:
        """The latest version of each drug label, or of those that a name fits. `versions` lists the earlier too."""
        return labels.listing(self._snapshot, name, versions=versions)

    def label_diff(
        self, drug: str, old: int | None = None, new: int | None = None, sections: Sequence[str] | str = ()
    ) -> Row:
        """A redline of two versions of a label: by default the latest, and the one held before it."""
        return labels.diff(self._snapshot, drug, old, new, _listed(sections))

    def label_compare(self, a: str, b: str, sections: Sequence[str] | str = ()) -> Row:
        """Two labels side by side: by default all of their clinical sections."""
        return labels.compare(self._snapshot, a, b, _listed(sections))

    def page(self, locator: str, printed_page: str | None = None) -> Row:
        """The text at a locator, or on the page of a `doc_id` that prints that number."""
        if printed_page is not None:
            found = self._snapshot.rows(
                "SELECT locator FROM gold.pages WHERE doc_id = ? AND upper(printed_page) = upper(?) ORDER BY page_no",
                [locator, printed_page],
            )
            if len(found) != 1:
                which = (
                    f"Choose from {', '.join(row['locator'] for row in found)}"
                    if found
                    else "Give a locator: DOC_ID#p3"
                )
                raise AssayError(f"{len(found) or 'no'} pages of {locator} print the number {printed_page}. {which}")
            locator = found[0]["locator"]
        place = Locator.parse(locator)
        document, passage = gate.read(self._snapshot, place)
        return {
            "doc_id": place.doc_id,
            "page_no": place.page_no,
            "printed_page": passage.printed_page,
            "locator": str(place),
            "citation": gate.citation(document, passage),
            **{name: document[name] for name in ("published_at", "date_basis", "synthetic")},
            "url": document["source_url"],
            "text": passage.text,
        }

    def cite(self, doc_id: str, page_no: int | None = None) -> Row:
        """A page's `citation`, such as "Merck 10-K FY2025, p. 129", and its source's `url`.

        Here and in the two checks below, a whole locator may stand in place of `doc_id` and `page_no`.
        """
        return {name: value for name, value in self.page(str(_place(doc_id, page_no))).items() if name != "text"}

    def verify_quote(self, quote: str, doc_id: str, page_no: int | None = None) -> claims.Verdict:
        """True if the quote stands verbatim on the page, or runs over one of its breaks. If false, see `reason`."""
        return claims.verify_quote(self._snapshot, quote, _place(doc_id, page_no))

    def verify_number(self, number: float | Decimal | str, doc_id: str, page_no: int | None = None) -> claims.Verdict:
        """True if the page states a number, such as 2.69e9 or "$2.7 billion", or one that rounds to it. See `match`."""
        return claims.verify_number(self._snapshot, number, _place(doc_id, page_no))

    def search_pages(
        self,
        query: str,
        ticker: Sequence[str] | str | None = None,
        *,
        drug: Sequence[str] | str | None = None,
        trial: Sequence[str] | str | None = None,
        form: Sequence[str] | str | None = None,
        section: Sequence[str] | str | None = None,
        period: Sequence[str] | str | None = None,
        limit: int = 10,
        lexical: bool = False,
    ) -> list[Row]:
        """The pages that best answer a query, each with its citation and a verbatim snippet.

        `ticker` is any name of a company. `lexical` leaves out the models, as happens too where there are none.
        """
        from assay.search.filters import Filters

        filters = Filters(*(_listed(given or ()) for given in (ticker, drug, trial, form, section, period)))
        found = self._searcher.search(query, filters, limit, "lexical" if lexical else "reranked")
        for note in found.notes:
            logging.getLogger("assay").warning(note)
        return found.hits

    def ask(self, question: str, *, lexical: bool = False) -> Row:
        """An answer whose `sentences` have passed the gate or, if not `answered`, the `queries` that found none."""
        from assay.research.ask import ask

        return ask(self._snapshot, question, lexical=lexical).model_dump()

    def backtest(self, outcomes: Sequence[str] | str = ()) -> list[Row]:
        """How each model's forecasts of `diluted` and `acquired` did, out of time."""
        from assay.research.backtest import backtest

        return backtest(self._snapshot, _listed(outcomes))

    def theses(self) -> list[Row]:
        """Each thesis, with the states of its claims and its flags."""
        from assay.research.theses import listing

        return listing(self._snapshot)

    @cached_property
    def _searcher(self) -> "Searcher":
        from assay.search.searcher import Searcher

        return Searcher(self._snapshot)

    def sql(self, query: str) -> list[Row]:
        """Run one query that only reads, within the store's limits. The gold views follow this reader's dates."""
        return self._snapshot.query(query)

    def close(self) -> None:
        self._snapshot.con.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _place(doc_id: str, page_no: int | None) -> Locator:
    return Locator.parse(doc_id) if page_no is None else Locator(doc_id, f"p{page_no}")


def _listed(names: Sequence[str] | str) -> Sequence[str]:
    return [names] if isinstance(names, str) else names
