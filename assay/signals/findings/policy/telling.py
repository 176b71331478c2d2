"""The few passages on policy that are findings: amounts, facts about the company, and a policy's first mention."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from assay.model.sentences import Quantity
from assay.signals.timelines import rows_of

_SUBJECTS = {
    "ira": "the IRA",
    "negotiation": "Medicare price negotiation",
    "part_d": "the Part D redesign",
    "inflation_rebates": "Medicare inflation rebates",
    "mfn": "most-favoured-nation pricing",
    "tariffs": "tariffs",
}
# The kind of finding, its materiality and how its summary opens.
_TOLD = {
    "exposure": ("policy_exposure", 0.6, "puts its exposure to {subject} at {amount}"),
    "selected": ("policy_statement", 0.6, "names a product in {subject}"),
    "agreement": ("policy_statement", 0.62, "has a drug-pricing agreement with the US government"),
    "lawsuit": ("policy_statement", 0.35, "has sued over {subject}"),
    "unaffected": ("policy_statement", 0.35, "claims little exposure to {subject}"),
    "effect": ("policy_statement", 0.4, "cites {subject} in its results or outlook"),
    "general": ("policy_mention", 0.2, "mentions {subject}"),
}
_FOR_NEWS = 0.08
_LONGEST_EXCERPT = 260


def policy_news(passages: pd.DataFrame, quarters: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Exposure to the IRA, most-favoured-nation pricing and tariffs that a company had not stated before."""
    fresh = passages[passages.novelty != "repeated"].sort_values("sentence_no")
    for (doc_id, topic), on_topic in fresh.groupby(["doc_id", "topic"]):
        rows = rows_of(on_topic)
        told: dict[tuple[Any, ...], list[Any]] = {}
        for row in rows:
            if row.nature != "boilerplate":
                told.setdefault((row.statement, row.value), []).append(row)
        if any(statement == "exposure" for statement, _ in told):
            told.pop(("effect", None), None)
        if not told and rows[0].novelty == "new topic":
            told["general", None] = rows
        for about, alike in told.items():
            yield _finding(alike, quarters) | {"about": (doc_id, topic, *about)}


def _finding(alike: list[Any], quarters: pd.DataFrame) -> dict[str, Any]:
    row = max(alike, key=lambda row: len((row.names or "").split(",")) if row.statement == "selected" else 0)
    kind, materiality, opening = _TOLD[row.statement]
    is_new = row.novelty != "unknown"
    opening = opening.format(amount=row.amount, subject=_SUBJECTS[row.provision or row.topic])
    opening = (
        f"Newly {opening}" if is_new and row.statement in ("general", "effect") else opening[0].upper() + opening[1:]
    )
    if row.statement == "effect" and len(alike) > 2:
        opening, materiality = f"{opening}, in {len(alike)} places", materiality + 0.08
    if share := _share_of_revenue(row, quarters):
        materiality = 0.52 + min(0.25, 10 * share)
    return {
        **{name: getattr(row, name) for name in ("company_key", "doc_id", "claim_class", "valid_from", "value")},
        **{name: getattr(row, name) for name in ("locator", "quote", "before_locator", "before_quote")},
        "kind": kind,
        "unit": row.unit or "USD",
        "workings": [Quantity.counted("places", (each.locator for each in alike))],
        "summary": f"{opening}: “{_excerpt(row.quote, row.amount or (row.names or '').split(',')[0])}”",
        "materiality": materiality + _FOR_NEWS * is_new,
    }


def _share_of_revenue(row: Any, quarters: pd.DataFrame) -> float | None:
    """Against four times the latest quarter that was known on the day."""
    if row.value is None:
        return None
    own = quarters[
        (quarters.company_key == row.company_key) & (quarters.measure == "revenue") & (quarters.unit == row.unit)
    ]
    known = rows_of(own[own.valid_from <= row.valid_from].sort_values(["period_end", "valid_from"]))
    return float(row.value / (4 * known[-1].value)) if known and known[-1].value > 0 else None


def _excerpt(quote: str, around: str) -> str:
    """Whole words, as many as a summary can hold."""
    if len(quote) <= _LONGEST_EXCERPT:
        return quote
    middle = max(0, quote.find(around))
    start = quote.rfind(" ", 0, max(0, min(middle - _LONGEST_EXCERPT // 2, len(quote) - _LONGEST_EXCERPT))) + 1
    stop = (quote + " ").find(" ", min(len(quote), start + _LONGEST_EXCERPT))
    return f"{'…' * (start > 0)}{quote[start:stop]}{'…' * (stop < len(quote))}"
