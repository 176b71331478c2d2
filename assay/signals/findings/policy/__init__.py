"""What a company says of the Inflation Reduction Act, most-favoured-nation pricing and tariffs."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from assay.model.policy import PolicyPassage, PolicySentence
from assay.signals.findings import Detector
from assay.signals.findings.policy.at_risk import revenue_at_risk
from assay.signals.findings.policy.novelty import policy_passages
from assay.signals.findings.policy.reading import policy_sentences
from assay.signals.findings.policy.telling import policy_news
from assay.store.derivation import Derivation

_TEXTS, _TURNS = "staging.stg_policy_texts", "silver.turns"
_TABLES = [
    Derivation(
        PolicySentence.table,
        [_TEXTS, "staging.stg_pages", _TURNS],
        policy_sentences,
        by="doc_id",
        watched=[_TEXTS, _TURNS],
    ),
    Derivation(PolicyPassage.table, ["silver.policy_sentences", _TEXTS], policy_passages),
]


def _findings(passages: pd.DataFrame, quarters: pd.DataFrame, revenue: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """What is new on the IRA, most-favoured-nation pricing and tariffs, and the revenue that it puts at risk."""
    yield from policy_news(passages, quarters)
    yield from revenue_at_risk(passages, revenue)


DETECTOR = Detector(
    "policy", ["silver.policy_passages", "silver.quarters", "silver.product_revenue"], _findings, tables=_TABLES
)
