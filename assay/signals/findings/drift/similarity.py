"""How alike two sections are, by the cosine of their word counts and the Jaccard index of their vocabularies."""

import math
import re
from collections import Counter

import pandas as pd

from assay.model.drift import Similarity
from assay.signals.findings import as_frame
from assay.signals.findings.drift.reports import Comparison, comparisons

_WORD = re.compile(r"[^\W\d_]+")


def similarities(members: pd.DataFrame, pages: pd.DataFrame) -> pd.DataFrame:
    return as_frame(Similarity, map(_similarity, comparisons(members, pages)))


def _counted(text: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for spelt, count in Counter(text.casefold().split()).items():
        for word in _WORD.findall(spelt):
            counts[word] += count
    return counts


def _similarity(pair: Comparison) -> Similarity:
    old, new = (_counted(report.text(pair.section)) for report in (pair.old, pair.new))
    cosine = jaccard = None
    if pair.both_full and old and new:
        product = sum(count * old[word] for word, count in new.items())
        cosine = round(product / math.hypot(*old.values()) / math.hypot(*new.values()), 6)
        jaccard = round(len(old.keys() & new.keys()) / len(old.keys() | new.keys()), 6)
    return Similarity(
        **pair.columns, extent=pair.extent, old_words=old.total(), new_words=new.total(), cosine=cosine, jaccard=jaccard
    )
