"""Scores with what drove them, the cards of their models, and the outcomes that those learned from."""

import json
from collections.abc import Sequence

from assay.evidence import gate
from assay.model.locator import ClaimClass
from assay.research import listings
from assay.store.snapshot import Row, Snapshot

# A fit rests on datasets of other companies, which no gate reads again when its score is shown.
CLASS_OF: dict[str, ClaimClass] = {"synthetic": "synthetic", "real": "background"}
PAST_YEAR_TERMS = ("growth_terms", "net_loss_terms", "revenue_terms")


def scores(snapshot: Snapshot, names: Sequence[str] = ()) -> list[Row]:
    """Each one's `drivers` are its inputs, the strongest first. A row of an earlier release has none."""
    rows = listings.rows_of(snapshot, "scores", names, {}, "model, probability DESC, company_key", None)
    for row in rows:
        effects = json.loads(row.get("drivers") or "{}")
        ranked = sorted(effects, key=lambda name: -abs(effects[name]))
        row["drivers"] = [{"input": name, "effect": effects[name]} for name in ranked]
        row["claim_class"] = CLASS_OF[row["basis"]]
    return rows


def model_cards(snapshot: Snapshot) -> list[Row]:
    """Every fit so far, the latest first. One on priors has no day."""
    return snapshot.rows(
        """SELECT model, if(basis = 'real', valid_from, NULL) AS fitted_on, * EXCLUDE (model, valid_from, candidates)
           FROM gold.model_cards ORDER BY model DESC, valid_from DESC"""
    )


def outcomes(snapshot: Snapshot, names: Sequence[str] = (), kinds: Sequence[str] = ()) -> list[Row]:
    """The closed windows, the latest first, each held to its sources."""
    order = "ticker, company_key, outcome DESC, observed_on DESC"
    rows = listings.rows_of(snapshot, "outcomes", names, {"outcome": kinds}, order, None)
    gate.verify(snapshot, (row["terms"] for row in rows))
    cited = gate.cite(snapshot, {(row[f"{side}locator"], None) for row in rows for side in ("before_", "")})
    for row in rows:
        for side in ("before_", ""):
            row[f"{side}citation"] = cited.get(row[f"{side}locator"], {}).get("citation")
    return rows
