"""The review: readers put findings forward, skeptics try to kill them, and the ranking is sealed before any writing."""

from collections.abc import Sequence
from contextlib import suppress

from assay.evidence.lookup import find_company
from assay.evidence.sentences import Gate
from assay.model.briefs import Brief
from assay.model.errors import AssayError
from assay.model.works import Work
from assay.research.review.deliberation import Bench, deliberate
from assay.research.review.readers import DETECTORS
from assay.research.review.sealing import check, find_seal, opened, seal_of
from assay.research.review.shapes import Review
from assay.research.review.write_up import Writer
from assay.store import works
from assay.store.home import Home
from assay.store.snapshot import Row, Snapshot
from assay.watch.watchlist import Watchlist

__all__ = ["check", "review", "rulings", "seals"]

_AUTHOR = "assay review"


def review(snapshot: Snapshot, companies: Sequence[str] = ()) -> Review:
    """Keeps the seal and then the review in bronze, unless it holds the same ones already."""
    if snapshot.moment == "-infinity":
        raise AssayError(f"this store had published nothing by {snapshot.known_at}")
    chosen, scope = _scope(snapshot, companies)
    gate = Gate(snapshot, "review")
    sealed = deliberate(snapshot, chosen, bench := Bench(snapshot, gate))
    seal = seal_of(sealed)
    if not any(work.name == seal.sha256 for work in works.versions(snapshot.home, "seal")):
        works.keep(snapshot, "seal", seal.sha256, seal, _AUTHOR)
    written = Review(
        seal=seal.sha256,
        top=sealed.top,
        findings=sealed.findings,
        needle=sealed.needle,
        rulings=tuple(ruling.verdict for ruling in sealed.rulings),
        brief=Writer(snapshot, gate, sealed, seal.sha256).review(scope, bench.warnings),
    )
    body = written.model_dump(mode="json")
    if not any(work.body == body for work in works.versions(snapshot.home, "review")):
        works.keep(snapshot, "review", seal.sha256[:12], written, _AUTHOR)
    return written


def rulings(home: Home, seal: str, companies: Sequence[str] = ()) -> Brief:
    """Every ruling under a seal, passed through the gate again at the seal's own two times."""
    sealed = opened(work := find_seal(home, seal))
    with Snapshot(home, sealed.as_of, sealed.known_at) as snapshot:
        keys = [find_company(snapshot, name)["company_key"] for name in companies]
        if absent := [name for name, key in zip(companies, keys, strict=True) if key not in sealed.companies]:
            raise AssayError(f"that review did not read {', '.join(absent)}")
        return Writer(snapshot, Gate(snapshot, "review"), sealed, work.name).rulings(keys)


def seals(snapshot: Snapshot) -> list[Row]:
    """Those that were held at the snapshot's two times, oldest first."""
    held = works.versions(snapshot.home, "seal", snapshot.as_of, snapshot.known_at)
    return [
        {"seal": work.name, "doc_id": work.doc_id, "made_at": work.made_at, "as_of": work.as_of, "top": _top(work)}
        for work in held
    ]


def _top(work: Work) -> list[str] | None:
    """None for a broken seal, which must not hide the others."""
    with suppress(AssayError):
        return [standing.company for standing in opened(work).top]
    return None


def _scope(snapshot: Snapshot, named: Sequence[str]) -> tuple[list[Row], str]:
    if named:
        keys = [find_company(snapshot, name)["company_key"] for name in named]
        return _companies(snapshot, "company_key IN ?", keys), "the companies named"
    if held := _companies(snapshot, "company_key IN (SELECT company_key FROM gold.holdings)"):
        unknown = snapshot.rows("SELECT ticker FROM gold.holdings WHERE company_key IS NULL ORDER BY 1")
        left = f", without {', '.join(str(row['ticker']) for row in unknown)}, of which the store knows nothing"
        return held, "your holdings" + left * bool(unknown)
    watched = [company.cik for company in Watchlist.read(snapshot.home).companies]
    if watched and (found := _companies(snapshot, "cik IN ?", watched)):
        return found, "the watchlist"
    with_findings = "company_key IN (SELECT company_key FROM gold.findings WHERE detector IN ? AND {})"
    for condition, scope in (("quote NOT NULL", "findings from text"), ("true", "findings, though none is from text")):
        if found := _companies(snapshot, with_findings.format(condition), DETECTORS):
            return found, f"every company with {scope}"
    raise AssayError(f"no company has a finding as of {snapshot.as_of}. Import its reports, or name it")


def _companies(snapshot: Snapshot, condition: str, *parameters: object) -> list[Row]:
    return snapshot.rows(f"FROM gold.companies WHERE {condition} ORDER BY company_key", parameters)
