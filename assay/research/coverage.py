"""What each detector looks for and needs, so that its silence can be told from a lack of sources."""

from collections.abc import Sequence
from typing import NamedTuple

from assay.store.snapshot import Row, Snapshot

ABSENT = ("not_found", "not_covered", "query_failed")


class Search(NamedTuple):
    sought: str
    units: str
    """What it reads."""
    read: str
    """A query for those, with their `company_key`."""
    needs: str


SEARCHES = {
    "drift": Search(
        "sentences of risk factors and MD&A that changed from one report to the next",
        "pairs of sections",
        "gold.section_similarity",
        "two consecutive 10-Ks, 10-Qs or 20-Fs, at most 400 days apart, with those Items",
    ),
    "reserves": Search(
        "rebates, returns, chargebacks and discounts that move against sales",
        "stated reserves",
        "gold.reserves",
        "an annual or quarterly report that states such balances or provisions",
    ),
    "working_capital": Search(
        "inventory and receivables that outgrow revenue",
        "year-on-year comparisons",
        "gold.working_capital WHERE divergence NOT NULL",
        "inventory or receivables, with revenue, for two periods a year apart, from XBRL or a table of facts",
    ),
    "segments": Search(
        "segments and products that two reports state differently for one period",
        "twice-stated periods",
        """gold.segments SELECT company_key GROUP BY company_key, period_start, period_end
           HAVING count(DISTINCT doc_id) > 1""",
        "two reports in inline XBRL that give revenue by segment or product for the same period",
    ),
    "footnotes": Search(
        "amounts that moved in the notes, doubt about a going concern, subsequent events and runway guidance",
        "notes",
        "gold.notes JOIN gold.documents USING (doc_id)",
        "an annual or quarterly report with its notes to the financial statements",
    ),
    "policy": Search(
        "passages on the Inflation Reduction Act, most-favoured-nation pricing and tariffs",
        "filings and calls",
        "gold.documents WHERE kind IN ('filing', 'exhibit', 'call')",
        "the text of a filing, an earnings release or a call",
    ),
    "calls": Search(
        "deflected questions, new phrases and dropped topics",
        "answers",
        "gold.call_answers",
        "the transcript of a call, with its questions and answers",
    ),
    "deals": Search(
        "the terms of takeovers, licences and sales of assets",
        "8-Ks and deal filings",
        "gold.documents WHERE regexp_matches(form, '^([68]-K|SC ?(14D|TO|13E)|(DEF|PRE)M14|425|EX-2(\\.|$))')",
        "a merger agreement, a Schedule 14D-9 or TO, a merger proxy or an 8-K",
    ),
    "restatements": Search(
        "periods that a later report states differently",
        "reported values",
        "gold.facts",
        "reports with XBRL, companyfacts or a table of facts",
    ),
    "danger_zone": Search(
        "entries to and exits from the Danger Zone",
        "current verdicts",
        "gold.semper_maior_metrics WHERE danger_zone NOT NULL",
        "a firm verdict, which takes a recent balance sheet, cash flow and market cap",
    ),
    "ownership": Search(
        "changes of ownership tier",
        "current tiers",
        "gold.semper_maior_metrics WHERE ownership_tier NOT NULL",
        "the specialists' 13F reports",
    ),
    "trials": Search(
        "slips, stops and changes of enrolment or status",
        "studies",
        "gold.dim_trial",
        "two captures of a study that it sponsors",
    ),
    "labels": Search(
        "clinical changes to drug labels", "versions of labels", "gold.labels", "a label of one of its drugs"
    ),
    "documents": Search("new filings", "filings", "gold.documents WHERE kind = 'filing'", "a filing"),
}


def absences(snapshot: Snapshot, company: Row | None, detectors: Sequence[str], silent: Sequence[str]) -> list[Row]:
    """Rows like findings, which say why each `silent` detector found nothing, and what any of them failed to read."""
    named = {name: company[name] for name in ("company_key", "ticker", "company")} if company else {}
    key = named.get("company_key")
    if snapshot.rows("FROM duckdb_views() WHERE schema_name = 'gold' AND view_name = 'dim_trial'"):
        said = [*(_silence(snapshot, key, detector) for detector in silent), *_failures(snapshot, key, detectors)]
    else:
        earlier = "An earlier Assay published this store. `assay refresh` runs the detector"
        said = [_row(detector, "not_covered", earlier) for detector in silent]
    columns = [row["column_name"] for row in snapshot.rows("DESCRIBE FROM gold.findings")]
    columns = [name for name in columns if not name.endswith(("terms", "workings"))]
    blank = dict.fromkeys([*columns, "before_citation", "citation", "url", "locators", "query"])
    return [blank | {"locators": [], "materiality": 0.0} | named | row for row in said]


def _silence(snapshot: Snapshot, company_key: str | None, detector: str) -> Row:
    search = SEARCHES[detector]
    query = f"SELECT count(*) AS n FROM (FROM {' '.join(search.read.split())})"
    query += " WHERE company_key = '{}'".format(company_key.replace("'", "''")) if company_key else ""
    if count := snapshot.rows(query)[0]["n"]:
        return _row(detector, "not_found", f"Found nothing to report ({search.units} read: {count:,})", query=query)
    return _row(detector, "not_covered", f"Missing as of {snapshot.as_of}: {search.needs}", query=query)


def _failures(snapshot: Snapshot, company_key: str | None, detectors: Sequence[str]) -> list[Row]:
    failed = snapshot.rows(
        """SELECT detector, doc_id, title, min(error) AS error FROM gold.unread
           WHERE detector IN $1 AND ($2 IS NULL OR company_key = $2) GROUP BY ALL ORDER BY ALL""",
        [list(detectors), company_key],
    )
    return [
        _row(row["detector"], "query_failed", f"It failed on {row['title']}: {row['error']}", doc_id=row["doc_id"])
        for row in failed
    ]


def _row(detector: str, kind: str, outcome: str, **more: str) -> Row:
    return {"detector": detector, "kind": kind, "summary": f"Looked for {SEARCHES[detector].sought}. {outcome}."} | more
