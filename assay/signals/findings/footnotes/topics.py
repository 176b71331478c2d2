"""What a note is about, by its title."""

import re

from assay.model.footnotes import Topic

_TITLES: dict[Topic, str] = {
    "tax": r"\bincome tax|\btaxes on (?:income|earnings)|^(?:provision for |deferred )?tax(?:es|ation| matters)?$"
    r"|uncertain tax|unrecognized tax|^tax (?:assets|contingenc)",
    "legal": r"\blitigation|\blegal (?:proceeding|matter|contingenc|action|claim|and regulatory)|lawsuit|^legal$"
    r"|class action",
    "contingencies": r"contingenc|\bcommitments?\b|contingent liabilit|^guarantees",
    "going_concern": r"going concern|\bliquidity\b(?! risk)|management.s plan|substantial doubt",
    "concentration": r"concentration|(?:major|significant|principal|largest) (?:customer|supplier)|^credit risk",
    "debt": r"\bdebt\b|borrowing|indebtedness|\b(?:notes?|loans?|bonds) payable|\bterm loan"
    r"|\bloan (?:and security )?agree"
    r"|(?:credit|loan) (?:facilit|agreement|arrangement)|lines? of credit"
    r"|\b(?:convertible|senior|promissory) (?:\w+ )?notes?"
    r"|debentures|^financing arrangement|^long-term obligation"
    r"|(?:royalty|revenue interest) (?:\w+ )?(?:financ|oblig|liab)"
    r"|sale of (?:future )?(?:royalt|revenue)",
    "subsequent_events": r"subsequent events?|events? (?:after|subsequent|occurring after)|post.balance.sheet",
}
_PATTERNS = {topic: re.compile(pattern, re.IGNORECASE) for topic, pattern in _TITLES.items()}
# The same words, for something else.
_NAMESAKES = re.compile(
    r"(?i)(?:debt (?:and equity )?(?:securities|investments)|bad debts?|(?:notes?|loans?) receivable"
    r"|before (?:\w+ ){0,2}income tax"
    r"|net of income tax|(?:investments? in|marketable) debt|debt and marketable)"
)
FIRST_NOTE = re.compile(
    r"(?i)accounting (?:polic|princip)|basis of (?:\w+ ){0,2}(?:presentation|preparation)|organi[sz]ation|^general\b"
    r"|(?:nature|description) of (?:the )?(?:business|operations|company)|^(?:the )?(?:company|business)\b"
    r"|corporate information|reporting entity|^background|^overview"
)
_OTHER_NOTE = re.compile(
    r"(?i)fair value|inventor|property|intangible|goodwill|\bleases\b|per (?:common )?share|segment|equity|revenue"
    r"|accrued"
    r"|(?:stock|share).based|(?:common|capital|preferred) stock|pension|benefit plan|restructuring|acquisition"
    r"|related.part"
    r"|investments|collaborati|comprehensive|receivable|financial instruments|marketable"
)


def topics_of(title: str) -> list[Topic]:
    title = _NAMESAKES.sub("", title).strip()
    found = [topic for topic, pattern in _PATTERNS.items() if pattern.search(title)]
    return ["tax"] if re.match(r"(?i)(?:income )?tax contingenc", title) else found


def is_usual(title: str) -> bool:
    """Whether notes commonly have such a title, which the clauses of a contract and a table's footnotes do not."""
    return bool(FIRST_NOTE.search(title) or _OTHER_NOTE.search(title) or topics_of(title))
