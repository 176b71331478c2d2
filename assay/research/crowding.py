"""Mechanisms on which many companies work."""

from assay.evidence import gate
from assay.model.identifiers import ticker_or_name
from assay.research.screen import verified
from assay.store.snapshot import Row, Snapshot

_CROWDED = """
    WITH entrants AS (
        SELECT mechanism_key, company_key, list(program ORDER BY drug) AS programs
        FROM gold.dim_program AS program WHERE is_active OR NOT $2 GROUP BY ALL
    )
    SELECT mechanism_key, mechanism, count(*) AS companies, sum(market_cap) AS combined_market_cap,
           count(*) - count(market_cap) AS caps_unknown,
           list({company: dim_company, programs: programs} ORDER BY market_cap DESC NULLS LAST, ticker, company_key)
               AS entrants
    FROM entrants JOIN gold.dim_mechanism USING (mechanism_key) JOIN gold.dim_company USING (company_key)
    GROUP BY ALL HAVING companies >= $1
    ORDER BY companies DESC, combined_market_cap DESC NULLS LAST, mechanism
"""
_OF_PROGRAM = ("drug", "phase", "is_active", "locator", "mechanism_basis", "mechanism_locator", "mechanism_quote")
_CITED = ("", "mechanism_")
_CLASSES = ("derived", "background", "assumption", "synthetic")


def crowding(snapshot: Snapshot, min_companies: int = 5, *, active: bool = False) -> list[Row]:
    """Each company counts once in a mechanism. The combined cap is that of the companies whose cap is known."""
    rows = snapshot.rows(_CROWDED, [min_companies, active])
    entrants = [entrant for row in rows for entrant in row["entrants"]]
    _verify_caps(snapshot, [entrant["company"] for entrant in entrants if entrant["company"]["market_cap"]])
    programs = [program for entrant in entrants for program in entrant["programs"]]
    cited = gate.cite(snapshot, [(p[f"{of}locator"], p[f"{of}quote"]) for p in programs for of in _CITED])
    for row in rows:
        its_entrants = row.pop("entrants")
        classes = {p[name] for e in its_entrants for p in e["programs"] for name in ("claim_class", "mechanism_class")}
        classes |= {e["company"]["claim_class"] for e in its_entrants if e["company"]["market_cap"]}
        row["tickers"] = [ticker_or_name(entrant["company"]) for entrant in its_entrants]
        row["claim_class"] = max(classes.intersection(_CLASSES), key=_CLASSES.index, default="derived")
        row["programs"] = [
            {"ticker": ticker_or_name(entrant["company"]), "market_cap": entrant["company"]["market_cap"]}
            | {name: program[name] for name in _OF_PROGRAM}
            | {name: entrant["company"][name] for name in ("company_key", "company", "market_cap_basis", "quote_terms")}
            | {name: program[name] for name in ("drug_key", "quote")}
            | {f"{of}citation": cited.get(program[f"{of}locator"], {}).get("citation") for of in _CITED}
            for entrant in its_entrants
            for program in entrant["programs"]
        ]
    return rows


def coverage(snapshot: Snapshot) -> Row:
    """How many programs there are, and how many of them count for no mechanism."""
    [row] = snapshot.rows(
        "SELECT count(*) AS programs, count(*) - count(mechanism_key) AS unknown FROM gold.dim_program"
    )
    return row


def _verify_caps(snapshot: Snapshot, companies: list[Row]) -> None:
    shown = ("ticker", "market_cap", "market_cap_basis", "quote_terms", "share_terms")
    verified(snapshot, [{name: company[name] for name in shown} for company in companies])
