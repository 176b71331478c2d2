"""The words against which a finding is held: the company's own headlines, and its peers' reports."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import cached_property, lru_cache
from typing import NamedTuple

from assay.model.locator import Passage
from assay.signals import prose
from assay.store.snapshot import Row, Snapshot

# The top of MD&A ends where the accounts begin, within these bounds.
FEWEST_CHARACTERS, MOST_CHARACTERS = 5_000, 20_000
MOST_PEERS = 12
# A release comes out some weeks before its report, and the next quarter's may be the first to speak.
DAYS_BEFORE, DAYS_AFTER = 60, 120

_MDA = "(item IN ('7', 'I.2') AND form NOT LIKE '20-F%' OR item = '5' AND form LIKE '20-F%')"
_RISKS = "(item IN ('1A', 'II.1A') OR item = '3' AND form LIKE '20-F%')"
_HEADLINES = f"""
    WITH held AS (
        SELECT doc_id, company_key, kind, form, published_at FROM gold.documents
        WHERE (company_key IN $1 AND published_at >= $3) OR doc_id IN $2
    ), places AS (
        SELECT doc_id, page_no, position, length, 'the top of MD&A' AS genre FROM gold.section_spans
        WHERE {_MDA} AND doc_id IN (SELECT doc_id FROM held)
        UNION ALL
        SELECT doc_id, page_no, 0, NULL, 'prepared remarks' FROM gold.call_turns
        WHERE part = 'remarks' AND role NOT IN ('operator', 'analyst') AND doc_id IN (SELECT doc_id FROM held)
        UNION ALL
        SELECT doc_id, unnest(range(1, 5)), 0, NULL, 'a release' FROM held WHERE regexp_matches(form, '^(EX-99|[68]-K)')
    )
    SELECT places.*, company_key, published_at, text FROM places JOIN held USING (doc_id)
    JOIN (FROM gold.pages WHERE doc_id IN (SELECT doc_id FROM held)) USING (doc_id, page_no)
    ORDER BY published_at, doc_id, page_no
"""
_PEER_REPORTS = f"""
    SELECT company_key, any_value(sic) AS sic, max(published_at) AS published_at,
           [arg_max(doc_id, (published_at, doc_id)) FILTER (item NOT LIKE 'I%'),
            arg_max(doc_id, (published_at, doc_id))] AS doc_ids
    FROM (SELECT DISTINCT doc_id, item FROM gold.section_spans WHERE {_MDA} OR {_RISKS})
    JOIN gold.documents USING (doc_id) JOIN gold.companies USING (company_key)
    GROUP BY company_key ORDER BY published_at DESC, company_key
"""
_ACCOUNTS = re.compile(
    r"(?i)\W*(?:(?:consolidated )?results of operations|operating results|financial (?:operations )?overview"
    r"|components of .*|critical accounting .*|liquidity and capital resources|condensed consolidated .*)\W*"
)
_WORD = re.compile(r"\[[A-Z]+-[A-Z]+\]|[^\W\d_]{3,}|\d[\d,.]*\d")
_ENDING = re.compile(r"(?:ing|ed|es|e|s|ly)$")
_FILLER = re.compile(
    "the|and|for|our|its|their|that|this|these|those|with|from|are|was|were|been|has|have|had|may|could|would|will"
    "|can|which|such|other|any|also|into|including|not|company|million|billion|approximately"
)


@lru_cache(maxsize=20_000)
def words_of(text: str) -> frozenset[str]:
    """The telling ones, without their endings."""
    words = (word if word[0] == "[" else word.lower() for word in _WORD.findall(text))
    return frozenset(_ENDING.sub("", word) for word in words if not _FILLER.fullmatch(word))


class Headline(NamedTuple):
    genre: str
    published_at: date
    doc_id: str
    sentences: list[prose.Prose]


class Headlines:
    """Releases and MD&A count for their openings, and prepared remarks in full."""

    def __init__(self, snapshot: Snapshot, findings: Sequence[Row]) -> None:
        first = min((row["published_at"] for row in findings), default=snapshot.as_of) - timedelta(days=DAYS_BEFORE)
        keys, own = ([row[name] or "" for row in findings] or [""] for name in ("company_key", "doc_id"))
        self._pages: defaultdict[str, list[Row]] = defaultdict(list)
        for page in snapshot.rows(_HEADLINES, [list(set(keys)), list(set(own)), first]):
            self._pages[page["doc_id"]].append(page)
        self._read: dict[str, Headline] = {}

    def around(self, finding: Row) -> list[Headline]:
        """A buyer's release counts for the company that it buys, if the finding came from it."""
        return [
            self._headline(doc_id)
            for doc_id, (page, *_) in self._pages.items()
            if doc_id == finding["doc_id"]
            or (
                page["company_key"] == finding["company_key"]
                and -DAYS_BEFORE <= (page["published_at"] - finding["published_at"]).days <= DAYS_AFTER
            )
        ]

    def _headline(self, doc_id: str) -> Headline:
        if doc_id not in self._read:
            first = (pages := self._pages[doc_id])[0]
            spans = [page | {"text": page["text"][page["position"] :][: page["length"]]} for page in pages]
            sentences = _sentences(doc_id, spans if first["genre"] == "prepared remarks" else _opening(spans))
            self._read[doc_id] = Headline(first["genre"], first["published_at"], doc_id, sentences)
        return self._read[doc_id]


def _opening(pages: Iterable[Row]) -> Iterator[Row]:
    read, limit = 0, MOST_CHARACTERS
    for page in pages:
        for line in page["text"].split("\n"):
            limit = FEWEST_CHARACTERS if _ACCOUNTS.fullmatch(line) else limit
            if read >= limit:
                return
            yield page | {"text": line}
            read += len(line)


def _sentences(doc_id: str, spans: Iterable[Row]) -> list[prose.Prose]:
    texts: defaultdict[int, list[str]] = defaultdict(list)
    for span in spans:
        texts[span["page_no"]].append(span["text"])
    return list(prose.sentences(doc_id, {n: Passage(f"p{n}", None, "\n".join(text)) for n, text in texts.items()}))


Wording = list[tuple[frozenset[str], prose.Prose]]


class Peers:
    """Risk factors and MD&A, from each company's latest annual report and its latest report."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._read: dict[str, Wording] = {}

    @cached_property
    def _reports(self) -> list[Row]:
        return self._snapshot.rows(_PEER_REPORTS)

    def of(self, company: Row) -> dict[str, Wording]:
        """Those of its industry come first, and then those that reported last."""
        others = [peer for peer in self._reports if peer["company_key"] != company["company_key"]]
        peers = sorted(others, key=lambda peer: (peer["sic"] or "")[:3] != (company["sic"] or "")[:3])[:MOST_PEERS]
        if unread := [peer for peer in peers if peer["company_key"] not in self._read]:
            self._load(unread)
        return {peer["company_key"]: self._read[peer["company_key"]] for peer in peers}

    def _load(self, peers: list[Row]) -> None:
        spans = defaultdict(list)
        for span in self._snapshot.rows(
            f"""SELECT doc_id, page_no, text FROM gold.section_spans WHERE doc_id IN $1 AND ({_MDA} OR {_RISKS})
                ORDER BY doc_id, page_no, position""",
            [[doc_id for peer in peers for doc_id in peer["doc_ids"] if doc_id]],
        ):
            spans[span["doc_id"]].append(span)
        for peer in peers:
            doc_ids = filter(None, dict.fromkeys(peer["doc_ids"]))
            distinct = {each.text: each for doc_id in doc_ids for each in _sentences(doc_id, spans[doc_id])}
            self._read[peer["company_key"]] = [(words_of(text), each) for text, each in distinct.items()]
