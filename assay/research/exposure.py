"""What each brand stands to lose, held to its sources before it is shown."""

from assay.evidence import gate
from assay.evidence.lookup import find_company
from assay.model.errors import AssayError
from assay.store.snapshot import Row, Snapshot

# Each number, and the column of the figures that add up to it.
_TERMS = {
    "revenue": "revenue_terms",
    "us_revenue": "us_terms",
    "total_revenue": "total_terms",
    "part_b_spending": "part_b_terms",
    "part_b_prior": "part_b_prior_terms",
    "part_d_spending": "part_d_terms",
    "part_d_prior": "part_d_prior_terms",
}
_SHOWN_FOR = {"revenue": ("revenue", "us_revenue"), "part_b": ("part_b_spending",), "part_d": ("part_d_spending",)}
_QUERY = r"""
    WITH asked AS (SELECT trim(regexp_replace(lower($2), '[^\pL\pN]+', ' ', 'g')) AS words)
    FROM gold.exposure
    WHERE ($1 IS NULL OR company_key = $1) AND CASE
        WHEN $2 IS NULL THEN NOT coalesce(discontinued, false) OR revenue > 0
        ELSE starts_with(brand_key || ' ', (FROM asked) || ' ')
            OR contains(' ' || regexp_replace(lower(drug), '[^\pL\pN]+', ' ', 'g') || ' ', ' ' || (FROM asked) || ' ')
            OR list_has_any(drug_keys, $3::VARCHAR[])
    END
    ORDER BY coalesce(revenue, us_revenue) * 365 / (period_end - period_start + 1) DESC NULLS LAST,
        coalesce(part_b_spending, 0) + coalesce(part_d_spending, 0) DESC,
        selected_on, loe_date DESC NULLS LAST, brand, ticker
    LIMIT $4
"""


def exposure(
    snapshot: Snapshot, company: str | None = None, drug: str | None = None, *, limit: int | None = None
) -> list[Row]:
    """The largest first. `drug` is a brand, a generic or a code name. Only it finds a brand that is no longer sold."""
    if drug is not None and not any(map(str.isalnum, drug)):
        raise AssayError("give a drug's brand, generic or code name")
    company_key = find_company(snapshot, company)["company_key"] if company is not None else None
    rows = snapshot.rows(_QUERY, [company_key, drug, _coded(snapshot, drug) if drug else [], limit])
    evidence = gate.verify(snapshot, (row[terms] for row in rows for terms in _TERMS.values()))
    places = gate.cite(snapshot, ((locator, None) for row in rows for locator in (row["locators"] or "").split()))
    citations = {found.locator: found.citation for found in evidence.values()}
    for row in rows:
        terms = {name: row.pop(column) for name, column in _TERMS.items()}
        for name, listed in terms.items():
            gate.check(snapshot, f"{row['brand']}'s {name}", row[name], gate.total(listed, evidence))
        row["citation"] = places.get(row["locator"], {}).get("citation")
        for subject, names in _SHOWN_FOR.items():
            locators = gate.locators(map(terms.get, names), evidence)
            row[f"{subject}_locator"] = next(iter(locators), None)
            row[f"{subject}_citation"] = "; ".join(f"{citations[place]}  {place}" for place in locators) or None
        row["locators"] = [*(row["locators"] or "").split(), *gate.locators(terms.values(), evidence)]
    return rows


def _coded(snapshot: Snapshot, name: str) -> list[str]:
    """The drugs that have this code name."""
    rows = snapshot.rows(
        r"""SELECT DISTINCT drug_key FROM gold.drug_names
            WHERE kind = 'code'
                AND regexp_replace(lower(name), '\W', '', 'g') = regexp_replace(lower(?), '\W', '', 'g')""",
        [name],
    )
    return [row["drug_key"] for row in rows]
