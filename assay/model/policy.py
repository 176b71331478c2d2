"""What companies say of drug-pricing policy and tariffs."""

from typing import Literal

from assay.model.derived import OfCompany, Quoted

Topic = Literal["ira", "mfn", "tariffs"]
Statement = Literal["exposure", "selected", "agreement", "lawsuit", "unaffected", "effect", "general"]


class PolicySentence(Quoted, OfCompany, table="policy_sentences", key="doc_id sentence_no topic"):
    """Each sentence in which a company speaks of the IRA, most-favoured-nation pricing or tariffs."""

    sentence_no: int
    """Its order among the document's sentences on policy."""
    topic: Topic
    """ira (its drug-pricing provisions), mfn (most-favoured-nation pricing) or tariffs."""
    provision: Literal["negotiation", "part_d", "inflation_rebates"] | None
    """The part of the IRA, where it names only one: negotiation, part_d or inflation_rebates."""
    nature: Literal["quantified", "specific", "boilerplate"]
    """quantified (the company's own exposure), specific (a fact about it) or boilerplate."""
    statement: Statement
    """exposure, selected (a named product), agreement, lawsuit, unaffected, effect (on results) or general."""
    names: str | None
    """The products and other proper names in a specific statement, joined by commas."""
    amount: str | None
    """The exposure as it is worded, with any bound or range."""
    value: float | None
    """The exposure, without a sign. Of a range, the upper end."""
    unit: str | None
    """A currency, alone or per share, `fraction`, `points` or `basis points`."""
    speaker: str | None
    """Who said it, on a call."""


class PolicyPassage(PolicySentence, table="policy_passages", key="doc_id sentence_no topic"):
    """Those sentences, each set against what the company had said before."""

    novelty: Literal["new topic", "new", "repeated", "unknown"]
    """new topic, new, repeated, or unknown where the store has no earlier document of the kind to compare it with."""
    before_locator: str | None
    """The page that said it first or, for an amount that is not repeated, that gave the last one in like words."""
    before_quote: str | None
    """Words that stand at the earlier locator."""
