"""What a page offers before anything is typed: the subjects of which this store holds the most."""

from assay.store.snapshot import Row, Snapshot

_EACH = 6

_TESTED = """
    WITH tested AS (
        SELECT drug, any_value(mechanism) AS mechanism, count(DISTINCT nct_id) AS trials, count(estimate) AS results
        FROM gold.comparison WHERE drug IS NOT NULL GROUP BY drug
    )
"""
_PAIRS = f"""{_TESTED}
    SELECT mechanism, list(drug ORDER BY results DESC, trials DESC, drug)[:2] AS drugs
    FROM tested WHERE mechanism IS NOT NULL GROUP BY mechanism HAVING count(*) > 1
    ORDER BY sum(results) DESC, sum(trials) DESC, mechanism LIMIT {_EACH}
"""
_DRUGS = f"{_TESTED} FROM tested ORDER BY trials DESC, results DESC, drug LIMIT {_EACH}"
_INDICATIONS = f"""
    SELECT indication, count(DISTINCT nct_id) AS trials
    FROM (SELECT unnest(string_split(indication, '; ')) AS indication, nct_id FROM gold.comparison)
    GROUP BY indication ORDER BY trials DESC, indication LIMIT {_EACH}
"""
_FILERS = f"""
    SELECT coalesce(any_value(company), any_value(ticker)) AS name FROM gold.documents
    WHERE page_count > 0 AND form IN ('10-K', '10-Q') GROUP BY company_key HAVING name IS NOT NULL
    ORDER BY max(published_at) > getvariable('as_of') - 180 DESC, count(*) DESC, name LIMIT {_EACH}
"""
_BRANDS = f"""
    SELECT brand AS name FROM gold.labels WHERE brand IS NOT NULL AND application SIMILAR TO '(NDA|BLA).*'
    GROUP BY brand ORDER BY count(ticker) DESC, count(*) DESC, brand LIMIT {_EACH}
"""


def comparisons(snapshot: Snapshot) -> dict[str, list[Row]]:
    queries = {"pairs": _PAIRS, "drugs": _DRUGS, "indications": _INDICATIONS}
    return {name: snapshot.rows(query) for name, query in queries.items()}


def searches(snapshot: Snapshot) -> dict[str, list[str]]:
    return {
        "In filings": _worded(
            snapshot, _FILERS, "{} liquidity and capital resources", "{} patent expiry", "{} legal proceedings"
        ),
        "In labels": _worded(snapshot, _BRANDS, "{} adverse reactions", "{} recommended dosage"),
        "In trials": _worded(snapshot, f"SELECT drug FROM ({_DRUGS})", "{} primary outcome"),
    }


def questions(snapshot: Snapshot) -> dict[str, list[str]]:
    return {
        "Of a company": _worded(
            snapshot,
            _FILERS,
            "How much cash does {} have?",
            "What was the operating cash flow of {} in the latest quarter?",
            "What are the red flags at {}?",
        ),
        "Of a drug": _worded(snapshot, f"SELECT drug FROM ({_DRUGS})", "Which trials test {}?"),
    }


def _worded(snapshot: Snapshot, names: str, *forms: str) -> list[str]:
    """Each name that a query gives, in the next of the forms."""
    return [forms[n % len(forms)].format(*row.values()) for n, row in enumerate(snapshot.rows(names))]
