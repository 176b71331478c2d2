"""A company's labelled products, and the labels that compete with each."""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from assay.evidence import indications
from assay.evidence.drugs import spelling
from assay.evidence.wording import moiety
from assay.store.snapshot import Row, Snapshot
from assay.watch.watchlist import Watchlist

INDICATIONS = "34067-9"
_TREATED = re.compile(
    r"(?i)\b(?:treatment|management|prevention|prophylaxis) of (?:[\w ]{0,40}?(?:patients|adults) with )?"
    r"([a-z][a-z' -]{4,60}?)(?= in | to | who | with | caused | due | and | or |[.,;:(]|$)"
)
# A drug that lowers the risk of stroke in diabetics does not treat their diabetes.
_AT_RISK = re.compile(r"(?i)(\brisk of [^.\n]*?) in [^.\n]*")
_DENIED = re.compile(r"(?i)\bnot indicated")
# The rest of the section names diseases too: those that patients also have, and those of its trials.
_INDICATED = re.compile(r"(?i)\bindicated,? (?:for|as|to|in combination)\b[^.\n]*(?:\n\s*[•·*-].*)*")
_VAGUE = re.compile(
    r"(?:the )?(?:infections?|symptoms|signs|disease|mild|moderate|acute)|.*\b(?:patients|adults?|following)\b.*"
)


class Rival(NamedTuple):
    label: Row
    basis: str


class Market:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._labels = snapshot.rows(
            """FROM gold.labels WHERE current AND coalesce(brand, generic) NOT NULL
               ORDER BY role <> 'holder', NOT regexp_matches(coalesce(application, ''), '^(NDA|BLA)'),
                        published_at DESC, set_id"""
        )

    def products(self, company_key: str) -> list[Row]:
        """Best sellers first. A subsidiary's label counts if FDA's books give its brand to the company."""
        brands = self._snapshot.rows(
            """SELECT lower(brand) AS brand, max(coalesce(revenue_share, 0)) AS share FROM gold.exposure
               WHERE company_key = ? AND lower(brand) <> lower(drug) GROUP BY ALL""",
            [company_key],
        )
        share = {row["brand"]: row["share"] for row in brands}
        own = [
            label
            for label in self._labels
            if label["role"] != "repackager"
            and (label["company_key"] == company_key or (not label["company_key"] and _brand(label) in share))
        ]
        return sorted(own, key=lambda label: -share.get(_brand(label), 0))

    def rivals(self, product: Row, own: list[Row]) -> list[Rival]:
        """The closest first, and one label for each drug. A copy of the product has the same limits, and is none."""
        found: dict[str, tuple[tuple[int, int], Rival]] = {}
        for label in self._labels:
            if label == product:
                continue
            drug, is_other = _drug(label), label not in own and _drug(label) != _drug(product)
            mechanisms = self._mechanisms[drug] & self._mechanisms[_drug(product)]
            diseases = self._diseases[label["doc_id"]] & self._diseases[product["doc_id"]]
            if self._are_listed(product, label):
                found.setdefault(drug, ((0, 0), Rival(label, "the watchlist names it as a rival")))
            elif is_other and mechanisms:
                found.setdefault(drug, ((1, -len(diseases)), Rival(label, f"same mechanism ({min(mechanisms)})")))
            elif is_other and diseases:
                found.setdefault(drug, ((2, -len(diseases)), Rival(label, f"same indication ({min(diseases)})")))
        return [rival for _, rival in sorted(found.values(), key=lambda each: each[0])]

    def _are_listed(self, a: Row, b: Row) -> bool:
        ours, theirs = ({label["set_id"], spelling(_brand(label)), _drug(label)} for label in (a, b))
        return any((one & ours and other & theirs) or (one & theirs and other & ours) for one, other in self._pairs)

    @cached_property
    def _pairs(self) -> list[tuple[set[str], set[str]]]:
        drugs = Watchlist.read(self._snapshot.home).drugs
        keys = {spelling(drug.name): {drug.set_id or spelling(drug.name)} for drug in drugs}
        rivalries = [(spelling(drug.name), spelling(drug.rival_of)) for drug in drugs if drug.rival_of]
        return [(keys[rival], keys.get(of, {of})) for rival, of in rivalries]

    @cached_property
    def _mechanisms(self) -> defaultdict[str, set[str]]:
        found = defaultdict(set)
        for row in self._snapshot.rows(
            "SELECT DISTINCT drug, mechanism FROM gold.dim_program WHERE mechanism NOT NULL"
        ):
            found[spelling(row["drug"])].add(row["mechanism"])
        return found

    @cached_property
    def _diseases(self) -> defaultdict[str, set[str]]:
        found: defaultdict[str, set[str]] = defaultdict(set)
        for row in self._snapshot.rows(
            "SELECT doc_id, text FROM gold.label_sections WHERE current AND loinc = ? AND depth = 0", [INDICATIONS]
        ):
            text = ". ".join(_INDICATED.findall(_AT_RISK.sub(r"\1", _DENIED.sub(" ", row["text"]))))
            named = {*indications.split(text)[0], *map(indications.plain, _TREATED.findall(text))}
            found[row["doc_id"]] |= {name for name in named if not _VAGUE.fullmatch(name)}
        return found


def _brand(label: Row) -> str:
    return str(label["brand"] or label["generic"]).lower()


def _drug(label: Row) -> str:
    return spelling(moiety(label["generic"] or _brand(label)))
