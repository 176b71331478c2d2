"""Medicare's spending by brand and Part, and its selections for negotiation."""

import math
from collections.abc import Iterator
from datetime import date
from itertools import takewhile
from operator import attrgetter
from typing import Any

import pandas as pd

from assay.model.exposure import MedicareExposure
from assay.signals.exposure.common import Fields, bare, brand_key, dated_rows, grouped, timeline
from assay.signals.exposure.selections import Selection, selections
from assay.signals.findings import as_frame

# CMS cuts generic names short.
_STEM = 5


def medicare_exposure(spending: pd.DataFrame, exclusivity: pd.DataFrame, revenue: pd.DataFrame) -> pd.DataFrame:
    known = exclusivity.sort_values(["valid_from", "drug_key"]).drop_duplicates("brand_key", keep="last")
    ingredients = dict(zip(known.brand_key, map(brand_key, known.ingredient), strict=True))
    rows = dated_rows(spending)
    brands = _brands({(row.brand, row.generic) for row in rows}, ingredients)
    by_brand = grouped(
        (row for row in rows if (row.brand, row.generic) in brands), lambda r: brands[r.brand, r.generic]
    )
    keys = {*by_brand, *ingredients, *revenue.brand_key}
    selected = {key: found for key in keys if (found := _selection(key, ingredients))}
    days = {row.valid_from for row in rows} | {selection.announced for selection in selected.values()}

    def on(day: date) -> Iterator[Fields]:
        for key in sorted({*by_brand, *selected}):
            fields = _spent([row for row in by_brand.get(key, []) if row.valid_from <= day])
            if (found := selected.get(key)) and found.announced <= day:
                fields |= {
                    "selected_on": found.announced,
                    "price_year": found.price_year,
                    "selection_source": found.source,
                }
            if fields:
                yield fields | {"brand_key": key, "brand": key.upper()}

    return as_frame(MedicareExposure, timeline(MedicareExposure, ((day, on(day)) for day in sorted(days))))


def _selection(key: str, ingredients: dict[str, str]) -> Selection | None:
    """A selection takes in every form of the moiety, such as Eliquis Sprinkle, but not a combination with it."""
    family = key.partition(" ")[0]
    is_form = key in ingredients and ingredients[key] == ingredients.get(family)
    return selections().get(key) or (selections().get(family) if is_form else None)


def _brands(names: set[tuple[str, str | None]], ingredients: dict[str, str]) -> dict[tuple[str, str | None], str]:
    """The brand of each of CMS's names: the longest known one with which it starts, or what its like have in common."""
    brands, strangers = {}, []
    for name, generic in names:
        words, stems = brand_key(name).split(), [word[:_STEM] for word in brand_key(generic or "").split()]
        starts = (" ".join(words[:length]) for length in range(len(words), 0, -1))
        for start in starts:
            agrees = start in ingredients and any(stem in ingredients[start] for stem in stems)
            if agrees or (start in ingredients and start == brand_key(name)):
                brands[name, generic] = start
                break
        else:
            if words and words[0] not in brand_key(generic or "").split() and not name.endswith("**"):
                strangers.append((name, generic))
    for alike in grouped(
        strangers, lambda pair: (brand_key(pair[0]).split()[0], brand_key(pair[1] or "")[:_STEM])
    ).values():
        places = zip(*(brand_key(name).split() for name, _ in alike), strict=False)
        common = takewhile(lambda words: len(set(words)) == 1, places)
        brands |= dict.fromkeys(alike, " ".join(words[0] for words in common))
    return brands


def _spent(rows: list[Any]) -> Fields:
    fields: Fields = {}
    used = []
    for part, of_part in grouped(rows, attrgetter("part")).items():
        by_year = {year: _standing(alike) for year, alike in grouped(of_part, attrgetter("year")).items()}
        year, prefix = max(by_year), f"part_{part.lower()}"
        used += by_year[year]
        fields[f"{prefix}_year"] = year
        for total, terms, of_year in (("spending", "terms", year), ("prior", "prior_terms", year - 1)):
            if figures := by_year.get(of_year):
                fields[f"{prefix}_{total}"] = math.fsum(row.value for row in figures)
                fields[f"{prefix}_{terms}"] = " ".join(sorted(f"+{row.figure_id}" for row in figures))
    if used:
        fields |= {
            "generic": min((bare(row.generic) for row in used if row.generic), default=None),
            "presentations": "; ".join(sorted({row.brand for row in used})),
            "shared_code": any(row.shared for row in used),
            "claim_class": max(row.claim_class for row in used),
        }
    return fields


def _standing(rows: list[Any]) -> list[Any]:
    """Of a brand's rows for a Part and year, a file replaces all, and an API's reply only those that it has."""
    releases = grouped(rows, attrgetter("doc_id")).values()
    lines: dict[tuple[Any, ...], Any] = {}
    for release in sorted(releases, key=lambda rows: (rows[0].valid_from, not rows[0].whole, rows[0].doc_id)):
        lines = ({} if release[0].whole else lines) | {(_line(row), row.manufacturer): row for row in release}
    return [row for (line, maker), row in lines.items() if not maker or (line, None) not in lines]


def _line(row: Any) -> Any:
    return row.code or tuple((name or "").strip("* ").casefold() for name in (row.brand, row.generic))
