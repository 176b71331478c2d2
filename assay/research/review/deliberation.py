"""From findings to what is sealed: the readers, the rules or the debate, and the ranker."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache

from assay.evidence.models import ModelFailed, Models
from assay.evidence.sentences import Gate
from assay.model.identifiers import ticker_or_name
from assay.model.roles import ChatRole
from assay.model.sentences import Source
from assay.research import wording
from assay.research.review import rules
from assay.research.review.debate import Hearing, Panel
from assay.research.review.masks import Mask, masks
from assay.research.review.ranker import Survivor, rank
from assay.research.review.readers import DETECTORS, Candidate, nominate
from assay.research.review.shapes import Ruling, Sealed, Trial, Verdict
from assay.research.review.sizes import Stakes, size_of
from assay.research.review.texts import Headlines, Peers
from assay.store.snapshot import Row, Snapshot

# After so many failures in a row, the budget is spent or the model is of no use.
_PATIENCE = 3
_OF_ONE_CANDIDATE = ("confidential", "too_long")


class Bench:
    """Puts candidates to the models while that works, and keeps the `warnings` on where it did not."""

    def __init__(self, snapshot: Snapshot, gate: Gate) -> None:
        models = Models(snapshot)
        roles: tuple[ChatRole, ...] = ("judge", "synthesise")
        unset = [role for role in roles if not models.name(role)]
        self._panel = None if unset else Panel(models, gate)
        self._half_set = unset[0] if len(unset) == 1 else None
        self._unheard: Counter[str] = Counter()
        self._failures: list[str] = []

    def hear(self, row: Row, trials: Sequence[Trial], mask: Mask) -> Hearing:
        if not self._panel:
            return Hearing((), None)
        if len(self._failures) >= _PATIENCE:
            hearing = Hearing((), None, self._failures[-1])
        else:
            try:
                hearing = self._panel.hear(wording.finding(row), trials, mask)
                self._failures.clear()
            except ModelFailed as failure:
                hearing = Hearing((), None, str(failure))
                self._failures += [] if failure.outcome in _OF_ONE_CANDIDATE else [str(failure)]
        self._unheard.update([] if hearing.ruling else [hearing.why_not])
        return hearing

    @property
    def warnings(self) -> list[str]:
        if self._half_set:
            return [f"No model is set for the role {self._half_set}, so there was no debate and the rules decided."]
        return [f"Candidates left to the rules: {n} ({cause})." for cause, n in self._unheard.items()]


def deliberate(snapshot: Snapshot, companies: Sequence[Row], bench: Bench | None = None) -> Sealed:
    """With no `bench`, the rules decide everything."""
    held = {company["company_key"]: company for company in companies}
    findings: defaultdict[str, list[Row]] = defaultdict(list)
    for row in snapshot.rows(
        "FROM gold.findings WHERE company_key IN ? AND detector IN ? ORDER BY finding_id", [list(held), DETECTORS]
    ):
        findings[row["company_key"]].append(row)
    nominated = [
        candidate
        for rows in findings.values()
        for detector in DETECTORS
        for candidate in nominate(snapshot, [row for row in rows if row["detector"] == detector])
    ]
    # If a budget runs out, it has been spent on the weightiest.
    nominated.sort(key=lambda candidate: (-candidate.weight, candidate.row["finding_id"]))
    rows = [candidate.row for candidate in nominated]
    masked, stakes = masks(snapshot, findings), Stakes(snapshot, rows)
    headlines, peers = Headlines(snapshot, rows), Peers(snapshot)
    size = cache(lambda key: size_of(snapshot, held[key]))
    hiding = {key: cache(mask.hide) for key, mask in masked.items()}

    def ruled(candidate: Candidate) -> tuple[Ruling, Survivor]:
        row, key = candidate.row, candidate.row["company_key"]
        case = _case(row, stakes, hiding[key])
        own = Source(locator=row["locator"], quote=row["quote"]) if case.quote else None
        trials = (
            rules.too_small(case, size(key) if case.stake else None),
            rules.boilerplate(case, lambda: peers.of(held[key])),
            rules.headline(case, headlines.around(row), hiding[key], own),
        )
        turns, ruling, _ = bench.hear(row, trials, masked[key]) if bench else Hearing((), None)
        verdict = Verdict(
            **{name: row[name] for name in ("company_key", "detector", "finding_id", "published_at", "locator")},
            company=ticker_or_name(held[key]),
            weight=candidate.weight,
            stands=ruling.stands if ruling else all(trial.outcome != "veto" for trial in trials),
            ruled_by=(ruling and ruling.sentence.model) or "rules",
            outcomes={trial.rule: trial.outcome for trial in trials},
        )
        return Ruling(verdict=verdict, trials=trials, turns=turns), Survivor(row, case, verdict)

    decided = list(map(ruled, nominated))
    return Sealed(
        as_of=snapshot.as_of,
        known_at=datetime.fromisoformat(snapshot.moment),
        companies={key: ticker_or_name(company) for key, company in held.items()},
        findings_read=sum(map(len, findings.values())),
        rulings=tuple(ruling for ruling, _ in decided),
        **rank(snapshot, [each for _, each in decided if each.verdict.stands])._asdict(),
    )


def _case(row: Row, stakes: Stakes, hide: Callable[[str], str]) -> rules.Case:
    stake = stakes.of(row)
    # A figure's line is a table's row, whose words tell nothing.
    quote = "" if row["terms"] or not row["locator"] else row["quote"] or ""
    sums = [stake.value, *(q.value for name, q in stake.operands.items() if name == "after")] if stake else []
    yearly = stake and stakes.yearly(row, stake)
    return rules.Case(row["kind"], row["materiality"], hide(row["summary"]), hide(quote), tuple(map(abs, sums)), yearly)
