"""What the store holds, by company and by drug. Each view is read once: a query for each folder would take minutes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import timedelta

from assay.evidence import gate
from assay.evidence.drugs import spelling
from assay.model.errors import AssayError
from assay.model.locator import Locator
from assay.research.assets import compare
from assay.research.coverage import SEARCHES
from assay.research.reports.company import SERIES
from assay.research.screen import TERMS, worked_out
from assay.store.snapshot import Row, Snapshot

Grouped = defaultdict[str, list[Row]]

_YEAR, _UNDECIDED = timedelta(days=365), timedelta(days=180)
_GUIDANCE = """
    SELECT company_key, locator, quote, '{lead}' AS lead FROM gold.{view} WHERE published_at > ?
    QUALIFY row_number() OVER (PARTITION BY company_key ORDER BY published_at DESC, {order} locator) = 1"""
_CATALYSTS = """
    SELECT fact.*, drug_key FROM gold.fact_catalyst AS fact
    LEFT JOIN (SELECT program_key, drug_key FROM gold.dim_program) USING (program_key)
    WHERE latest_date >= if(event_type = 'pdufa', $1, $2) ORDER BY expected_date, catalyst_id"""
# The FDA's books may lack a brand, such as a biologic, that is its company's largest.
_SALES = """
    FROM gold.segments WHERE level = 'product' AND measure = 'revenue' AND region IS NULL AND latest AND value > 0
    QUALIFY rank() OVER (PARTITION BY company_key ORDER BY period_end DESC, period_start) = 1
    ORDER BY value DESC, label, locator, terms"""
_LABELS = """
    SELECT labels.*, section, locator, text FROM gold.labels JOIN gold.label_sections USING (doc_id)
    WHERE labels.current AND role = 'holder' AND depth = 0 AND loinc IN ('34067-9', '34066-1')
    ORDER BY labels.brand, doc_id, loinc DESC, locator, position"""


def _by(rows: Iterable[Row], keys: str | Callable[[Row], Iterable[str | None]]) -> Grouped:
    grouped: Grouped = defaultdict(list)
    for row in rows:
        for key in filter(None, {row[keys]} if isinstance(keys, str) else set(keys(row))):
            grouped[key].append(row)
    return grouped


def _owners(row: Row) -> list[str | None]:
    return [row.get("company_key"), row.get("drug_key"), *(row.get("drug_keys") or ())]


class Holdings:
    """No company has the key of a drug, so most of these are looked up by either."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, rows, today = snapshot, snapshot.rows, snapshot.as_of
        self.companies = {row["company_key"]: row for row in rows("FROM gold.companies")}
        self.aliases = _by(rows("SELECT company_key, alias FROM gold.aliases"), "company_key")
        names = rows("SELECT DISTINCT drug_key, drug, spelling FROM gold.drug_names ORDER BY ALL")
        self.spellings, self._spelt = _by(names, "drug_key"), _by(names, "spelling")
        self.documents = {row["doc_id"]: row for row in rows("FROM gold.documents ORDER BY published_at DESC, doc_id")}
        texts = (row for row in self.documents.values() if row["kind"] in ("filing", "call") and row["page_count"])
        self.filings = _by(texts, "company_key")

        self.screen = {row["company_key"]: row for row in rows("FROM gold.semper_maior_metrics")}
        evidence = gate.verify(snapshot, (row[terms] for row in self.screen.values() for terms in TERMS))
        # The screen's number is the one that is shown, and the gate holds it to the formula.
        self.metrics = {
            key: {n: q.model_copy(update={"value": row[n]}) for n, q in worked_out(snapshot, row, evidence).items()}
            for key, row in self.screen.items()
        }
        quarters = rows("FROM gold.financials WHERE measure IN ? ORDER BY period_end", [list(SERIES)])
        self.quarters = _by(quarters, "company_key")
        runway = _GUIDANCE.format(lead="Management guides:", view="runway_guidance", order="earliest DESC NULLS LAST,")
        doubt = _GUIDANCE.format(lead="On going concern:", view="going_concern", order="")
        self.guidance = _by((row for sql in (runway, doubt) for row in rows(sql, [today - _YEAR])), "company_key")

        brands = rows("SELECT company_key, brand, drug_keys, revenue_line FROM gold.exposure")
        lines, sales = _by(brands, "revenue_line"), rows(_SALES)
        for row in sales:
            own = (brand for brand in lines[row["label"]] if brand["company_key"] == row["company_key"])
            row["is_brand"] = bool(named := self._drugs_called(row["label"]))
            row["drug_keys"] = named + [key for brand in own for key in brand["drug_keys"] or ()]
        self.sales = _by(sales, _owners)
        programs = rows("FROM gold.dim_program ORDER BY lower(drug), ticker, program_key")
        self.programs, self.mechanisms = _by(programs, _owners), _by(programs, "mechanism")
        self.catalysts = _by(rows(_CATALYSTS, [today - _UNDECIDED, today]), _owners)
        said = rows("FROM gold.drug_statements WHERE company_key NOT NULL ORDER BY published_at DESC, locator, quote")
        self.statements = _by(said, lambda row: self._drugs_called(row["name"]))
        labels = rows(_LABELS)
        self.labels = _by(labels, lambda row: self._drugs_called(row["brand"]) or self._drugs_called(row["generic"]))

        self.comparison = compare(snapshot)["rows"]
        self.comparison.sort(key=lambda row: row["comparison_id"])
        self.compared = _by(self.comparison, _owners)
        self.studied = _by(self.comparison, "mechanism")
        tested = (row for row in self.comparison if row["role"] == "tested")
        self.indications = _by(tested, lambda row: (row["indication"] or "").split("; "))
        self.trials = {row["nct_id"]: row for row in self._trials()}
        self.sponsored = _by(self.trials.values(), "company_key")
        self.arms = _by(rows("SELECT DISTINCT drug_key, nct_id FROM gold.trial_arms"), "drug_key")
        results = rows("FROM gold.evidence WHERE status = 'standing' ORDER BY endpoint, locator, evidence_id")
        self.results = _by(results, "nct_id")
        self.drugs: dict[str, str] = {
            row["drug_key"]: row["drug"] for row in (*self.comparison, *programs, *names) if row["drug_key"]
        }

        self._sold = {(row["company_key"], spelling(row["brand"] or "")) for row in brands}
        self._sold |= {(row["company_key"], spelling(row["label"])) for row in sales}
        findings = rows("FROM gold.findings WHERE detector <> 'documents' ORDER BY materiality DESC, finding_id")
        self.findings = _by(findings, self._concerned)
        self.unread = _by(rows("FROM gold.unread ORDER BY ALL"), "company_key")
        self.searched = {
            detector: {row["company_key"] for row in rows(f"SELECT DISTINCT company_key FROM (FROM {search.read})")}
            for detector, search in SEARCHES.items()
            if detector != "documents"
        }

    def _drugs_called(self, name: str | None) -> list[str]:
        return [row["drug_key"] for row in self._spelt.get(spelling(name or ""), ())]

    def _concerned(self, finding: Row) -> list[str]:
        """Its company and the drugs that it names. A brand can be a plain word, so it must be the company's own."""
        keys = [finding["company_key"], *self._drugs_called(finding["drug"])]
        for word in {word.lower() for word in re.findall(r"[^\W_]+", finding["summary"])}:
            is_sold = (finding["company_key"], word) in self._sold
            keys += (row["drug_key"] for row in self._spelt.get(word, ()) if is_sold or row["drug"].lower() == word)
        return keys

    def _trials(self) -> list[Row]:
        """Latest first, each with the `summary` page of its record."""
        trials = self.snapshot.rows("FROM gold.dim_trial ORDER BY start_date DESC, nct_id")
        pages = gate.read_all(self.snapshot, [Locator.parse(trial["locator"]) for trial in trials])
        for trial in trials:
            page = pages[Locator.parse(trial["locator"])]
            trial["summary"] = "" if isinstance(page, AssayError) else page[1].text
        return trials

    def name(self, company_key: str) -> str:
        company = self.companies.get(company_key, {})
        return str(company.get("company") or company.get("ticker") or company_key)
