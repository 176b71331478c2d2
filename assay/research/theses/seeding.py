"""A first thesis on a company: stock claims, kept where the store can watch them, with the evidence that it has."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from itertools import islice
from typing import NamedTuple

from assay.evidence.lookup import find_company
from assay.evidence.sentences import Gate
from assay.model.errors import AssayError
from assay.model.sentences import Statement
from assay.model.theses import Claim, Condition, Evidence, Thesis
from assay.research.changes import RANK
from assay.research.theses import conditions, files, versions
from assay.research.theses.evidence import Watch, as_cited, pinned
from assay.research.theses.readings import Subject
from assay.research.theses.versions import Version
from assay.store.snapshot import Snapshot

_FINDINGS, _TRIED = 3, 10
_RECENT, _A_QUARTER = timedelta(days=365), timedelta(days=91)


class _Seed(NamedTuple):
    text: str
    conditions: list[str]
    measures: list[str]
    contrary: str
    """The kinds of finding that speak against it."""


_SEEDS = {
    "funded": _Seed(
        "{} can fund its plans without raising money on poor terms.",
        ["cash_runway_years >= {runway:g}", "verdict is not danger", "no new going_concern_doubt"],
        ["cash_runway_years"],
        "going_concern_doubt",
    ),
    "growth": _Seed("{}'s revenue keeps growing.", ["revenue growth > 0%"], ["revenue"], "revenue_at_risk"),
    "accounts": _Seed(
        "{}'s reported numbers can be taken at face value.",
        ["no new restatement", "no new reserve_release", "no new receivables_outgrows_sales"],
        [],
        "restatement segment_restated reserve_release reserve_shortfall reserve_lags_sales provision_lags_sales "
        "receivables_outgrows_sales inventory_outgrows_sales",
    ),
    "pipeline": _Seed(
        "{}'s pipeline keeps to its timetable.",
        ["no new trial_termination", "no new trial_slip"],
        [],
        "trial_termination trial_suspension trial_slip",
    ),
    "risks": _Seed("{} has taken on no new risk that matters.", ["review by {review}"], [], "added"),
}


def start(snapshot: Snapshot, company: str, name: str | None, author: str) -> Version:
    subject = Subject(row := find_company(snapshot, company))
    name, handle = versions.safe(name or str(subject)), row["ticker"] or row["company_key"]
    if name in versions.history(snapshot) or name in files.listed(snapshot.home):
        raise AssayError(f"there is a thesis {name} already. Give another --name")
    remarks: dict[str, str] = {}
    claims = tuple(_claims(snapshot, subject, handle, author, remarks))
    thesis = Thesis(name=name, title=row["company"], company=handle, claims=claims)
    return versions.save(snapshot, thesis, author, remarks)


def _claims(
    snapshot: Snapshot, subject: Subject, company: str, author: str, remarks: dict[str, str]
) -> Iterator[Claim]:
    setting, gate = conditions.Setting(snapshot, company, lambda: snapshot), Gate(snapshot, "thesis")
    watch = Watch(snapshot)
    blanks = {"runway": snapshot.settings["runway_years"], "review": snapshot.as_of + _A_QUARTER}

    def verified(pieces: list[Evidence]) -> Iterator[Evidence]:
        for piece in pieces:
            with suppress(AssayError):
                # A thesis should not begin with flags that are none of its author's making.
                if any(watch.overtaken(piece, company, snapshot)):
                    continue
                if isinstance(said := gate.judge(as_cited(piece, company, snapshot)), Statement):
                    remarks[piece.finding or ""] = said.text
                    yield pinned(piece, company, snapshot)

    for name, seed in _SEEDS.items():
        tried = [words.format(**blanks) for words in seed.conditions]
        tried += _next_dates(snapshot, subject) if name == "pipeline" else []
        states = {each: conditions.check(each, setting).state for each in map(Condition.parse, tried)}
        if set(states.values()) == {"unknown"}:
            continue
        # The first condition tests the measures. It stays even if unknown, or the claim would seem to hold.
        first = next(iter(states))
        kept = tuple(each for each, state in states.items() if state != "unknown" or (seed.measures and each == first))
        found = snapshot.rows(
            f"FROM gold.findings WHERE company_key = ? AND kind IN ? AND published_at > ? ORDER BY {RANK} LIMIT ?",
            [subject.company_key, seed.contrary.split(), snapshot.as_of - _RECENT, _TRIED],
        )
        measures = tuple(verified([Evidence(measure=measure) for measure in seed.measures]))
        contrary = tuple(islice(verified([Evidence(finding=row["finding_id"]) for row in found]), _FINDINGS))
        sides = {"for": measures * (states[first] == "holds")}
        sides["against"] = measures * (states[first] == "broken") + contrary
        yield Claim.model_validate(
            {"id": name, "text": seed.text.format(subject), "conditions": kept, **sides}
            | {"author": author, "made_on": snapshot.as_of, "origin": "Assay's template"}
        )


def _next_dates(snapshot: Snapshot, subject: Subject) -> list[str]:
    """Of each drug and type of event, as the company or the FDA has given them."""
    rows = snapshot.rows(
        """SELECT event_type, drug, min(latest_date) AS day
           FROM gold.fact_catalyst AS fact JOIN (SELECT program_key, drug FROM gold.dim_program) USING (program_key)
           WHERE company_key = ? AND latest_date >= ? AND basis IN ('agency', 'guidance') AND length(drug) < 100
           GROUP BY ALL ORDER BY max(confidence) DESC, day, drug, event_type LIMIT 4""",
        [subject.company_key, snapshot.as_of],
    )
    return [f"{row['event_type']} by {row['day']} for {row['drug']}" for row in rows]
