"""Moves that the evidence suggests, and the file in which a person prices them."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import timedelta
from textwrap import wrap

import tomlkit

from assay.model.sentences import Source, Statement
from assay.research.decide import numbers
from assay.research.decide.moves import COMPANY_TERMS, TERMS, Move, Term
from assay.research.decide.returns import Known, company_terms, from_the_store
from assay.research.dossier import Dossier
from assay.store.snapshot import Row

_MOST_SUGGESTED, _MOST_CITED = 6, 4
_CLIFF, _WORTH_PROMOTING = timedelta(days=5 * 365), timedelta(days=2 * 365)
_YEARS_TO_LAUNCH = {"phase_1": 8, "phase_2": 6, "phase_3": 3, "filing": 1}
_PREFACE = """\
# Moves for {name}, started by Assay as of {as_of}. The file is yours: Assay never writes to it again.
#
# Fill in each "" and run `assay decide {name}` again. A move with a blank left is set aside.
#   ""             Only you know it. Write "$120M", "35%", "3 years" or "18 months".
#   "auto"         Read on every run from cited figures or base rates. A number overrides it.
#   "placeholder"  A round number and no estimate. The memo says so until you delete that word.
#
# Copy a [[move]] to add your own. Its kind is one of {kinds}.
# Any move may also have:
#   indication = "plaque psoriasis"                       a launch or a promotion is held to the label
#   claims = [{{ text = "Works faster", versus = "DRUG" }}]  what promotion would say
#   rivals = ["DRUG"]                                     drugs to look for head-to-head trials with
#   must_hold = ["revenue >= $50M"]                       if one breaks, that is a kill signal
"""


def suggested(dossier: Dossier) -> list[Move]:
    """The first of each sort comes before any second."""
    sorts = [list(sort(dossier)) for sort in (_launches, _trials, _finance, _replacements, _promotions, _licences)]
    ranked = sorted((n, m) for m, sort in enumerate(sorts) for n in range(len(sort)))
    return [sorts[m][n] for m, n in sorted((m, n) for n, m in ranked[:_MOST_SUGGESTED])]


def _cited(statements: Iterable[Statement]) -> tuple[Source, ...]:
    """A sentence's own quotes, or the first page of its figures."""
    sources = (source for each in statements for source in each.sources[:1] or [Source(locator=each.locators[0])])
    return tuple(dict.fromkeys(sources))[:_MOST_CITED]


def _on_program(dossier: Dossier, program: Row) -> tuple[Source, ...]:
    ahead = [row["said"] for row in dossier.about(dossier.catalysts, program["drug"])]
    return _cited([*dossier.on_program(program)[:2], *ahead[:1], *dossier.naming(program["drug"])])


def _launches(dossier: Dossier) -> Iterator[Move]:
    for drug, row in {row["drug"]: row for row in dossier.catalysts if row["event_type"] == "pdufa"}.items():
        if drug:
            use = " in the use under review" if dossier.about(dossier.brands, drug) else ""
            title = f"Prepare to launch {drug}{use}, once the FDA approves it"
            evidence = _cited(each["said"] for each in (row, *dossier.about(dossier.catalysts, drug)[:2]))
            yield Move(title=title, kind="launch", drug=drug, on_approval=True, evidence=evidence)


def _in_trials(dossier: Dossier) -> list[Row]:
    """Of two that are as likely, the one with a date ahead is the livelier."""
    programs = [row for row in dossier.programs if row["stage"] != "filing"]
    return sorted(programs, key=lambda row: (-row["to_approval"], not dossier.about(dossier.catalysts, row["drug"])))


def _trials(dossier: Dossier) -> Iterator[Move]:
    for row in _in_trials(dossier)[:3]:
        title = f"Fund {row['drug']} from {row['stage'].replace('_', ' ')} through to approval"
        yield Move(title=title, kind="trial", drug=row["drug"], evidence=_on_program(dossier, row))


def _licences(dossier: Dossier) -> Iterator[Move]:
    programs = _in_trials(dossier)
    for row in programs[1:2] or programs:
        title = f"License {row['drug']} to a partner, who pays for its development"
        yield Move(title=title, kind="license_out", drug=row["drug"], evidence=_on_program(dossier, row))


def _finance(dossier: Dossier) -> Iterator[Move]:
    if runway := dossier.metrics.get("cash_runway_years"):
        evidence = _cited(dossier.position)
        yield Move(title="Raise equity now, rather than risk worse terms later", kind="raise", evidence=evidence)
        if runway.value < dossier.snapshot.settings["runway_years"]:
            yield Move(title="Cut spending to lengthen the runway", kind="cut", evidence=evidence)


def _replacements(dossier: Dossier) -> Iterator[Move]:
    today = dossier.snapshot.as_of
    at_risk = (row for row in dossier.brands if row["revenue"] and row["loe_date"])
    for row in [row for row in at_risk if today <= row["loe_date"] <= today + _CLIFF][:1]:
        title = f"License in a phase 3 drug to replace the sales of {row['brand']} as it loses exclusivity"
        evidence = _cited([*dossier.exposure(row), *dossier.naming(row["brand"])])
        yield Move(title=title, kind="license_in", stage="phase_3", evidence=evidence)


def _promotions(dossier: Dossier) -> Iterator[Move]:
    def is_protected(row: Row) -> bool:
        last = max(filter(None, (row["loe_date"], row["patent_expiry"])), default=None)
        return bool(last and last > dossier.snapshot.as_of + _WORTH_PROMOTING and not row["copies"])

    brands = [row for row in dossier.brands if is_protected(row) and row["negotiation"] != "selected"]
    for row in sorted(brands, key=lambda row: bool(row["shared_line"]))[:2]:
        title = f"Spend more on promoting {row['brand']} within its label"
        evidence = _cited([*dossier.exposure(row), *dossier.naming(row["brand"])])
        yield Move(title=title, kind="promote", drug=row["brand"], evidence=evidence)


def written(dossier: Dossier, moves: Iterable[Move]) -> str:
    company = company_terms(dossier, {})
    lines = [_PREFACE.format(name=" ".join(dossier.name.split()), as_of=dossier.snapshot.as_of, kinds=", ".join(TERMS))]
    lines += [_pair("company", dossier.handle)]
    lines += _terms(COMPANY_TERMS, {key: company[key] for key in company if key in dossier.metrics}, optional=True)
    if dossier.screen.get("liquidity_lower_bound"):
        lines += ["# That liquidity is only a lower bound. Give the whole, or the CFO's rule on funding cannot kill."]
    for move in moves:
        lines += ["", "", "[[move]]", *_move(dossier, move, company)]
    return "\n".join([*lines, ""])


def _move(dossier: Dossier, move: Move, company: Known) -> Iterator[str]:
    fields = {"title", "kind", "drug", "stage", "indication", "on_approval"}
    yield from (_pair(key, value) for key, value in move.model_dump(include=fields, exclude_defaults=True).items())
    if move.proposed_by:
        yield f"{_pair('proposed_by', move.proposed_by)}  # Delete this line to make the wording your own."
    terms = dict(TERMS[move.kind])
    stages = [move.stage, *(row["stage"] for row in dossier.about(dossier.programs, move.drug))]
    if move.kind != "launch" and "years_to_launch" in terms and (stage := next(filter(None, stages), None)):
        terms["years_to_launch"] = terms["years_to_launch"]._replace(placeholder=_YEARS_TO_LAUNCH[stage])
    yield from _terms(terms, from_the_store(dossier, move, company))
    yield "evidence = ["
    for source in move.evidence:
        for statement in () if source.quote else dossier.telling(source)[:1]:
            yield from (f"  # {line}" for line in wrap(statement.text, 110))
        pairs = (_pair(key, " ".join(value.split())) for key, value in source.model_dump(exclude_none=True).items())
        yield f"  {{ {', '.join(pairs)} }},"
    yield "]"


def _terms(terms: Mapping[str, Term], found: Known, *, optional: bool = False) -> Iterator[str]:
    """The blanks come first."""
    for key, term in sorted(terms.items(), key=lambda item: (item[1].placeholder is not None, item[0] in found)):
        if quantity := found.get(key):
            whence = quantity.reason or ("from cited figures" if key != "amount" else "what lifts the runway to safety")
            value, comment = numbers.AUTO, f"{quantity} today: {whence.partition(' (')[0]}"
        elif term.placeholder is not None:
            value, comment = numbers.placeholder(term), term.meaning
        else:
            value, comment = "", f"{'Optional, and not in the store' if optional else 'YOURS'}: {term.meaning}"
        yield f"{_pair(key, value):<42} # {comment}"


def _pair(key: str, value: str | bool) -> str:
    return tomlkit.dumps({key: value}).strip()
