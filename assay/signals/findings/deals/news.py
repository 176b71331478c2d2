"""A deal's terms as findings, under each company that it concerns."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from assay.model.identifiers import name_alias, short_name
from assay.model.numbers import dollars, read_number
from assay.model.sentences import Quantity, Source
from assay.signals.timelines import rows_of

Deal = dict[str, Any]
"""Rows of `deal_terms`, by term."""

# For the target, and for anyone else.
_MATERIALITY = {
    "takeover": (0.95, 0.75),
    "completed": (0.85, 0.55),
    "terminated": (0.95, 0.75),
    "partial": (0.65, 0.5),
    "rights": (0.65, 0.55),
    "cvr": (0.7, 0.45),
    "termination_fee": (0.5, 0.3),
}
_LARGE_UPFRONT, _LARGE_UPFRONT_BONUS = 100e6, 0.15
_MEANS = {"tender": " by tender offer", "merger": " by merger"}
_RIGHTS = {"licence": "licenses rights to", "assets": "sells assets to"}
_STATED = {
    "deal": ("cash_per_share", "exchange_ratio", "upfront", "milestones", "status"),
    "cvr": ("has_cvr", "cvr_max_per_share"),
    "termination_fee": ("termination_fee", "termination_fee_share"),
}
_SAID = {
    "deal": (*_STATED["deal"], "cvr_max_per_share", "signed_on"),
    "cvr": ("cvr_max_per_share", "cash_per_share"),
    "termination_fee": _STATED["termination_fee"],
}


def find(terms: pd.DataFrame, aliases: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Each takeover, licence or sale of assets, its CVR and its termination fee, when first stated and when changed."""
    known = dict(aliases.drop_duplicates("alias", keep=False)[["alias", "company_key"]].to_numpy().tolist())
    deals: defaultdict[str, Deal] = defaultdict(dict)
    for term in rows_of(terms.sort_values(["valid_from", "doc_id"])):
        deals[term.doc_id][term.term] = term
    told: defaultdict[tuple[str | None, ...], set[tuple[Any, ...]]] = defaultdict(set)
    for doc_id, deal in deals.items():
        target, acquirer = (name_alias(deal[side].words) if side in deal else None for side in ("target", "acquirer"))
        concerned = {deal["target"].company_key, known.get(target), known.get(acquirer)} - {None}
        for company in sorted(concerned) or [None]:
            is_target = company is None or company == known.get(target)
            for kind, summary, cited, weight in _news(deal):
                stated = {(n, deal[n].value, deal[n].words) for n in _STATED[kind] if n in deal} | {(kind,)}
                # A tender offer is amended a dozen times, and most amendments change no term.
                if stated <= told[company, target, acquirer, kind]:
                    continue
                told[company, target, acquirer, kind] |= stated
                is_large = weight == "rights" and "upfront" in deal and deal["upfront"].value >= _LARGE_UPFRONT
                yield {
                    "about": [doc_id, kind, company],
                    "company_key": company,
                    "kind": kind,
                    "summary": summary,
                    "materiality": round(_MATERIALITY[weight][not is_target] + _LARGE_UPFRONT_BONUS * is_large, 2),
                    "doc_id": doc_id,
                    "unit": cited.currency or "",
                    "workings": [_worked(deal[name]) for name in _SAID[kind] if name in deal],
                } | {
                    name: getattr(cited, name)
                    for name in ("value", "formula", "locator", "quote", "claim_class", "valid_from")
                }


def _news(deal: Deal) -> Iterator[tuple[str, str, Any, str]]:
    """Each finding's kind and summary, the term that it cites, and its row of `_MATERIALITY`."""
    target = short_name(deal["target"].words)
    acquirer = short_name(deal["acquirer"].words) if "acquirer" in deal else "A bidder"
    structure, status = deal["structure"].words, deal["status"].words if "status" in deal else None
    price = f" for {price}" if (price := _price(deal)) else ""
    signed = f" on {deal['signed_on'].words}" if "signed_on" in deal else ""
    cited = _first(deal, *_STATED["deal"], "structure")
    if status == "terminated":
        yield "deal", f"The deal between {target} and {acquirer} was terminated.", deal["status"], status
    elif structure in _RIGHTS:
        yield "deal", f"{target} {_RIGHTS[structure]} {acquirer}{price}.", cited, "rights"
    elif "is_partial" in deal:
        verb = "completed its tender offer" if status else "made a tender offer"
        yield "deal", f"{acquirer} {verb} for part of {target}{price.replace('for', 'at', 1)}.", cited, "partial"
    else:
        verb = "has acquired" if status else f"agreed{signed} to acquire"
        verb = "offers to acquire" if structure == "tender" and not (status or signed) else verb
        yield "deal", f"{acquirer} {verb} {target}{_MEANS.get(structure, '')}{price}.", cited, status or "takeover"
    if "has_cvr" in deal and deal["has_cvr"].holds and status != "terminated":
        most = deal.get("cvr_max_per_share")
        worth = f" worth up to {_money(most)} a share" if most else ", whose maximum the document does not state"
        if most and "cash_per_share" in deal:
            worth += f", on top of {_money(deal['cash_per_share'])} in cash"
        yield "cvr", f"Holders of {target} get a CVR in the sale to {acquirer}{worth}.", most or deal["has_cvr"], "cvr"
    if fee := _first(deal, *_STATED["termination_fee"]):
        amount = _money(fee) if fee.currency else f"{fee.value:.2%} of the deal's value"
        summary = f"The termination fee that {target} must pay to end its deal with {acquirer} is {amount}."
        yield "termination_fee", summary, fee, "termination_fee"


def _worked(term: Any) -> Source | Quantity:
    """A term's formula is a sum of amounts on its page, or a number in words."""
    unit = term.currency or ("%" if term.term == "termination_fee_share" else "")
    if term.value is None:
        return Source(locator=term.locator, quote=term.quote)
    if not term.formula:
        return Quantity.read(term.term, term.value, unit, term.locator, term.quote)
    if term.formula.isalpha():
        return Quantity.tallied(term.term, term.value, "gold.deal_terms")
    payments = enumerate(map(read_number, term.formula.split(" + ")), 1)
    parts = {f"payment{n}": Quantity.read("payment", value, unit, term.locator) for n, value in payments}
    return Quantity.computed(term.term, unit, " + ".join(parts), **parts)


def _first(deal: Deal, *names: str) -> Any:
    return next((deal[name] for name in names if name in deal), None)


def _price(deal: Deal) -> str:
    holds = {name for name, term in deal.items() if term.holds}
    parts = [f"{_money(deal['cash_per_share'])} a share in cash"] if "cash_per_share" in deal else []
    if "exchange_ratio" in deal:
        parts.append(f"stock at an exchange ratio of {deal['exchange_ratio'].value:g}")
    elif "has_stock" in holds:
        parts.append("stock")
    parts += [f"{_money(deal['upfront'])} upfront"] if "upfront" in deal else []
    parts += [f"up to {_money(deal['milestones'])} in milestones"] if "milestones" in deal else []
    price = " or ".join(parts) + ", at each holder's election" if "has_election" in holds else " and ".join(parts)
    if "has_cvr" in holds:
        price += ", plus a CVR" + (
            f" of up to {_money(deal['cvr_max_per_share'])}" if "cvr_max_per_share" in deal else ""
        )
    return price


def _money(term: Any) -> str:
    if not term.term.endswith("per_share"):
        return dollars(term.value, term.currency)
    digits = f"{term.value:,.2f}" if round(term.value, 2) == term.value else f"{term.value:,}"
    return f"${digits}" if term.currency == "USD" else f"{term.currency} {digits}"
