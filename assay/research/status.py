"""The health of a store: what its sources last said, what is late, and what is missing."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import get_args

from assay.model.errors import AssayError, Outdated
from assay.model.pages import describe
from assay.model.services import ExtraName, Services
from assay.model.settings import SPECIALISTS, Settings
from assay.model.time import now
from assay.research import digest
from assay.sources import log
from assay.store import check_log, loading, logs
from assay.store.home import Home
from assay.store.rulings import Rulings
from assay.store.snapshot import Row, Snapshot
from assay.watch.inbox import Inbox
from assay.watch.watchlist import Watchlist

# The latest deadline for each form, in days after the period. A notice of late filing, or a weekend, adds a few.
_DEADLINES = {"10-Q": 45, "10-K": 90, "20-F": 120, "40-F": 120, "13F-HR": 45}
_GRACE = timedelta(days=5)
_LONGEST_QUARTER = 115

_WATCHED = "(SELECT unnest(?::VARCHAR[]) AS company_key, unnest(?::DATE[]) AS since)"
_LATEST_REPORTS = """
    WITH reports AS (
        SELECT company_key, form, period_end FROM gold.documents
        UNION SELECT company_key, form, period_end FROM gold.filing_index
    )
    SELECT company_key, coalesce(ticker, company, company_key) AS company, arg_max(form, period_end) AS form,
           max(period_end) AS period_end, max(period_end) FILTER (form = '10-K') AS year_end,
           count(DISTINCT period_end) FILTER (form = '10-Q' AND period_end > last_day - 200) AS quarters
    FROM (SELECT *, max(period_end) OVER (PARTITION BY company_key) AS last_day FROM reports WHERE form IN ?)
    JOIN gold.companies USING (company_key)
    WHERE period_end NOT NULL AND (?::BOOLEAN AND form <> '13F-HR' OR company_key IN (SELECT unnest(?::VARCHAR[])))
    GROUP BY ALL ORDER BY company
"""


def status(home: Home, snapshot: Snapshot | None) -> Row:
    """A store whose first download failed has no snapshot, and needs this most."""
    watchlist, sources = Watchlist.read(home), log.summary(home.logs)
    services = Services()
    with suppress(AssayError):  # Every command that needs the settings names their fault.
        services = Settings.read(home.settings).sources
    report: Row = {
        "published_at": None,
        "companies": len(watchlist.companies),
        "drugs": len(watchlist.drugs),
        "digests_waiting": len(digest.waiting(home)),
        "sources": [source.model_dump(exclude={"standing"}) for source in sources],
        "failures": [
            fetch.model_dump(include={"at", "source", "url", "reason"})
            for source in sources
            for fetch in source.standing.values()
            if source.source not in services.switched_off
        ],
        "paused": list(_paused(home, services)),
        "rejected": [{"file": name, "cause": cause} for name, cause in Inbox.read(home).rejected.items()],
        "blocked": [
            {"check": failure.check, "failure": str(failure)}
            for result, failure in check_log.standing_failures(home, snapshot.known_at if snapshot else None)
            if result.blocking
        ],
        "unpublished": [],
        "overdue": [],
        "gaps": [],
    }
    if snapshot and report["blocked"]:
        waiting = (entries[-1] for entries in loading.pending(snapshot.con, home))
        report["unpublished"] = [{"file": entry.name, "doc_id": entry.file_id} for entry in waiting]
    if snapshot:
        report |= snapshot.rows(
            "SELECT max(published_at) AS published_at FROM store.snapshots WHERE published_at <= ?", [snapshot.moment]
        )[0]
        report["rejected"] += snapshot.rows(
            "SELECT name AS file, error AS cause FROM silver.files WHERE error NOT NULL AND recorded_to IS NULL"
        )
        report |= {"overdue": overdue(snapshot, watchlist), "gaps": gaps(snapshot, watchlist)}
    return report


def health(home: Home, snapshot: Snapshot | None) -> Row:
    """The `status`, with the last run, its checks, and all that is kept from readers."""
    known_at = snapshot.known_at if snapshot else None
    report = status(home, snapshot) | {"run_id": None, "waiting": 0, "quarantine": [], "unread": []}
    rulings = Rulings(home, known_at)
    report |= {"checks": _checks(home, known_at, rulings), "withheld": _withheld(home, known_at)}
    report["drifts"] = [{"source": each.source, "change": each.change} for each in rulings.drifts]
    if snapshot:
        report |= snapshot.rows(
            "SELECT arg_max(run_id, published_at) AS run_id FROM store.snapshots WHERE published_at <= ?",
            [snapshot.moment],
        )[0]
        report["waiting"] = 0 if known_at else len(loading.pending(snapshot.con, home))
        report["quarantine"] = snapshot.rows(
            """SELECT name, rule, count(*) FILTER (rejected_in IS NULL) AS awaiting, count(rejected_in) AS rejected
               FROM gold.quarantine GROUP BY ALL ORDER BY awaiting DESC, name, rule"""
        )
        with suppress(Outdated):
            report["unread"] = snapshot.rows(
                "SELECT title, doc_id, detector, min(error) AS error FROM gold.unread GROUP BY ALL ORDER BY ALL"
            )
    return report


def _checks(home: Home, known_at: datetime | None, rulings: Rulings) -> list[Row]:
    """Each check's last run, with the failures that stand, which a run on other companies does not clear."""
    last = {each.check: each for each in check_log.results(home) if not known_at or each.checked_at <= known_at}
    counts = Counter(
        (result.check, not result.blocking and failure.failure_id in rulings.decisions)
        for result, failure in check_log.standing_failures(home, known_at)
    )
    rows = [
        each.model_dump(exclude={"companies"}) | {"failures": counts[check, False], "acknowledged": counts[check, True]}
        for check, each in last.items()
    ]
    return sorted(rows, key=lambda row: (not row["failures"], not row["blocking"], row["check"]))


def _withheld(home: Home, known_at: datetime | None) -> list[Row]:
    """Newest first. A sentence is logged each time that it fails, and listed once."""
    latest: dict[tuple[str, str], Row] = {}
    for line in reversed(list(logs.read(home, "withheld"))):
        if (at := datetime.fromisoformat(line["at"])) <= (known_at or at):
            latest.setdefault((line["claim"], line["reason"]), line | {"at": at})
    return list(latest.values())


def _paused(home: Home, services: Services) -> Iterator[Row]:
    for source in get_args(ExtraName):
        standing = log.Standing.read(home.logs, source, services.base(source))
        if source in services.switched_off:
            yield {"source": source, "reason": "switched off", "until": None}
        elif standing.rests_until and standing.rests_until > now():
            yield {"source": source, "reason": "query_failed", "until": standing.rests_until}


def overdue(snapshot: Snapshot, watchlist: Watchlist) -> list[Row]:
    """Next reports whose deadline has passed: of specialists, and of watched companies or, with none, of all."""
    watched = [company.cik for company in watchlist.companies] + snapshot.settings.get("specialists", [])
    late = []
    for last in snapshot.rows(_LATEST_REPORTS, [list(_DEADLINES), not watchlist.companies, watched]):
        form, period_end = _next_report(last)
        if (deadline := period_end + timedelta(days=_DEADLINES[form])) + _GRACE < snapshot.as_of:
            late.append({"company": last["company"], "form": form, "period_end": period_end, "deadline": deadline})
    return late


def _next_report(last: Row) -> tuple[str, date]:
    months = 12 if last["form"].endswith("-F") else 3
    # A 52/53-week period ends within a week of a month's end.
    inside = last["period_end"] - timedelta(days=10)
    year, month = divmod(inside.year * 12 + inside.month + months, 12)
    period_end = date(year, month + 1, 1) - timedelta(days=1)
    if not last["form"].startswith("10-"):
        return last["form"], period_end
    ends_year = (
        abs(((period_end - last["year_end"]).days + 45) % 365.25 - 45) < 20
        if last["year_end"]
        else last["quarters"] == 3
    )
    return "10-K" if ends_year else "10-Q", period_end


def gaps(snapshot: Snapshot, watchlist: Watchlist) -> list[Row]:
    """What the store should hold, and does not."""
    return [{"subject": subject, "gap": gap} for subject, gap in _gaps(snapshot, watchlist)]


def _gaps(snapshot: Snapshot, watchlist: Watchlist) -> Iterator[tuple[str, str]]:
    ciks, days = [c.cik for c in watchlist.companies], [c.since for c in watchlist.companies]
    reasons = {
        row["company_key"]: row["reason"] if row["verdict"] == "unknown" else None
        for row in snapshot.rows("SELECT company_key, verdict, reason FROM gold.semper_maior_metrics")
    }
    for company in watchlist.companies:
        if reason := reasons.get(company.cik, "no balance sheet"):
            yield company.ticker or company.name, f"no verdict: {reason}"
    for row in snapshot.rows(
        f"""SELECT coalesce(ticker, company_key) AS subject, form, published_at, accession
           FROM gold.filing_index JOIN {_WATCHED} USING (company_key)
           ANTI JOIN gold.documents USING (accession)
           WHERE form IN ? AND published_at >= since ORDER BY subject, published_at""",
        [ciks, days, list(_DEADLINES)],
    ):
        yield (
            row["subject"],
            f"EDGAR lists a {row['form']} of {row['published_at']} ({row['accession']}) that is not in the store",
        )
    for row in snapshot.rows(
        f"""SELECT coalesce(ticker, company_key) AS subject, period_end,
                  lag(period_end) OVER (PARTITION BY company_key ORDER BY period_end) AS previous
           FROM gold.financials LEFT JOIN {_WATCHED} USING (company_key)
           WHERE measure = 'operating_cash_flow' AND (?::BOOLEAN OR period_end >= since)
           QUALIFY period_end - previous > ? ORDER BY subject, period_end""",
        [ciks, days, not ciks, _LONGEST_QUARTER],
    ):
        yield row["subject"], f"no quarterly cash flow between {row['previous']} and {row['period_end']}"
    for row in snapshot.rows(
        """SELECT title, doc_id, gap, list(page_no) AS pages
           FROM gold.page_conditions JOIN gold.documents USING (doc_id) WHERE gap NOT NULL GROUP BY ALL ORDER BY ALL"""
    ):
        yield f"{row['title']} ({row['doc_id']})", describe(row["gap"], row["pages"])
    filers = {
        row["company_key"]
        for row in snapshot.rows("SELECT DISTINCT company_key FROM gold.documents WHERE kind = '13f'")
    }
    for cik in snapshot.settings.get("specialists", []):
        if cik not in filers:
            yield SPECIALISTS.get(cik, f"CIK {cik}"), "no 13F, so its holdings count for no company"
    labelled = {row["set_id"] for row in snapshot.rows("SELECT DISTINCT set_id FROM gold.labels")}
    for drug in watchlist.drugs:
        if drug.set_id and drug.set_id not in labelled:
            yield drug.name, "no label"
