"""From what a person types to a company or a drug."""

from contextlib import suppress

from assay.evidence.drugs import spelling
from assay.evidence.wording import moiety
from assay.model.errors import AssayError
from assay.model.identifiers import as_cik, as_cusip, as_ticker, name_alias
from assay.store.snapshot import Row, Snapshot


def find_company(snapshot: Snapshot, text: str) -> Row:
    """The company with that key, ticker, CIK, CUSIP or name, or the only one with figures whose name starts so."""
    # The key of a company with no CIK is one of its aliases.
    aliases = [text]
    for kind, spell in (("ticker", as_ticker), ("cik", as_cik), ("cusip", as_cusip)):
        with suppress(ValueError):
            aliases.append(f"{kind}:{spell(text)}")
    aliases.append(name := name_alias(text))
    found = snapshot.rows(
        """SELECT company.*, min(coalesce(list_position($1, alias), 9)) AS distance,
                  company_key IN (SELECT company_key FROM gold.semper_maior_metrics) AS screened
           FROM gold.aliases JOIN gold.companies AS company USING (company_key)
           WHERE alias IN $1 OR (length($2) > 7 AND starts_with(alias, $2))
           GROUP BY ALL ORDER BY distance, screened DESC, ticker""",
        [aliases, name],
    )
    best = [row for row in found if (row["distance"], row["screened"]) == (found[0]["distance"], found[0]["screened"])]
    if len(best) == 1:
        return best[0]
    if best:
        raise AssayError(f"{text!r} could be {', '.join(map(_label, best[:8]))}. Give a ticker or CIK")
    similar = snapshot.rows(
        """SELECT *, greatest(jaro_winkler_similarity(lower(company), lower($1)),
                              jaro_winkler_similarity(ticker, upper($1))) AS likeness
           FROM gold.companies WHERE likeness > 0.82 ORDER BY likeness DESC, ticker LIMIT 4""",
        [text],
    )
    hint = f". Did you mean {', '.join(map(_label, similar))}?" if similar else ""
    raise AssayError(f"no company {text!r} is in this store{hint}")


def _label(company: Row) -> str:
    return f"{company['ticker'] or company['company_key']} ({company['company'] or 'no name'})"


def find_drug(snapshot: Snapshot, text: str) -> Row:
    """The `drug_key` and `drug` of the drug with that brand, generic or code name."""
    found = find_drugs(snapshot, text)
    if found[1:]:
        raise AssayError(f"{text!r} is a combination of {' and '.join(row['drug'] for row in found)}. Name one")
    return found[0]


def find_drugs(snapshot: Snapshot, text: str) -> list[Row]:
    """As `find_drug`, but the name of a combination gives each of its drugs."""
    found = snapshot.rows(
        """SELECT DISTINCT drug_key, drug FROM gold.drug_names WHERE spelling IN ($1, $2) OR drug_key = $3
           QUALIFY rank() OVER (ORDER BY spelling <> $1, name <> $3) = 1 ORDER BY drug""",
        [spelling(text), spelling(moiety(text)), text],
    )
    if found:
        return found
    similar = snapshot.rows(
        """SELECT min(name) AS name, jaro_winkler_similarity(spelling, $1) AS likeness FROM gold.drug_names
           WHERE likeness > 0.88 GROUP BY spelling ORDER BY likeness DESC, spelling LIMIT 4""",
        [spelling(text)],
    )
    hint = f". Did you mean {', '.join(row['name'] for row in similar)}?" if similar else ""
    raise AssayError(f"no drug {text!r} is in this store{hint}")
