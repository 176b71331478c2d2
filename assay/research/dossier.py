"""What the store holds that bears on one company's next move, already through the gate."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import cached_property

from assay.evidence.drugs import spelling
from assay.evidence.sentences import Gate
from assay.model.briefs import Section
from assay.model.errors import AssayError
from assay.model.identifiers import ticker_or_name
from assay.model.sentences import Quantity, Sentence, Source, Statement
from assay.research import prospects, wording
from assay.research.assets import find_drug
from assay.research.findings import findings
from assay.research.head_to_head import Drug
from assay.research.screen import metrics_of
from assay.research.success import success
from assay.store.snapshot import Row

_SHOWN, _READ = 5, 40
_YEAR = timedelta(days=365)
# The store may not have learnt the outcome of a goal date that has just passed.
_UNDECIDED = timedelta(days=180)
# The position says where the company stands today, and who holds its shares is not its to decide.
_STATES = ("danger_zone", "ownership")
_CAVEATS = {"Pipeline": ("these are only the programs that the store's trial records and filings name",)}
_LATEST = "WHERE {own} AND published_at > $2 ORDER BY published_at DESC"
_GUIDANCE = {
    "Management guides:": f"FROM gold.runway_guidance {_LATEST}, earliest DESC NULLS LAST, locator LIMIT 1",
    "On going concern:": f"FROM gold.going_concern {_LATEST}, locator LIMIT 1",
}


class Dossier:
    def __init__(self, gate: Gate, company: Row) -> None:
        self.gate, self.snapshot, self.company = gate, gate.snapshot, company
        self.name = ticker_or_name(company)
        self.handle: str = company["ticker"] or company["cik"] or self.name
        self.warnings: list[str] = []
        self.screen: Row = {}
        self._drugs: dict[str, Drug] = {}
        self._exposed: list[Statement] = []
        self.metrics: dict[str, Quantity] = {}
        try:
            self.screen, self.metrics = metrics_of(self.snapshot, company), wording.metrics(self.snapshot, company)
        except AssayError as absent:
            self.warnings.append(str(absent))
        if self.screen.get("reason"):
            self.warnings.append(f"the screen is unsure of {self.name}'s runway: {self.screen['reason']}")
        [newest] = self._rows("SELECT max(published_at) AS day FROM gold.documents WHERE kind = 'filing' AND {own}")
        if not newest["day"]:
            self.warnings.append(f"the store has the text of no filing of {self.name}")
        elif self.snapshot.as_of - newest["day"] > _UNDECIDED:
            self.warnings.append(
                f"{self.name}'s newest filing in the store is of {newest['day']}: later news is unseen"
            )

    def _rows(self, sql: str, *parameters: object) -> list[Row]:
        return self.snapshot.rows(sql.format(own="company_key = $1"), [self.company["company_key"], *parameters])

    def _told(self, rows: Iterable[tuple[Row, Sentence]]) -> list[Row]:
        """Each row whose sentence passes, with it as `said`."""
        pairs = list(rows)
        passed = self.gate.sift(sentence for _, sentence in pairs)
        return [row | {"said": said} for (row, _), said in zip(pairs, passed, strict=True) if said]

    def drug(self, name: str) -> Drug:
        """A drug that only the company's filings name is in no registry of names."""
        if name not in self._drugs:
            own = (
                "SELECT drug_key FROM gold.dim_program WHERE {own} AND regexp_replace(lower(drug), '\\W', '', 'g') = $2"
            )
            keys = find_drug(self.snapshot, name).keys or [row["drug_key"] for row in self._rows(own, spelling(name))]
            self._drugs[name] = Drug(name, frozenset(keys))
        return self._drugs[name]

    def about(self, rows: list[Row], name: str | None) -> list[Row]:
        """The programs, brands or catalysts of a drug, under any of its names."""
        keys = self.drug(name).keys if name else frozenset()
        named = [row for row in rows if name and name.casefold() == (row.get("brand") or "").casefold()]
        return named or [row for row in rows if keys and keys == row["keys"]]

    @cached_property
    def position(self) -> tuple[Statement, ...]:
        return self.gate.admit(self._position())

    def _position(self) -> Iterator[Sentence]:
        yield from wording.position(self.screen, self.metrics)
        for lead, latest in _GUIDANCE.items():
            for row in self._rows(latest, self.snapshot.as_of - _YEAR):
                yield Sentence.quoting(row["locator"], row["quote"], lead)

    @cached_property
    def programs(self) -> list[Row]:
        """The active ones that await approval, likeliest first, with their waterfalls."""
        active = """SELECT program.*, published_at FROM (FROM gold.dim_program WHERE {own} AND is_active) AS program
                    JOIN gold.documents ON doc_id = split_part(locator, '#', 1)"""
        rows = {row["program_key"]: row for row in self._rows(active)}
        odds = success(self.snapshot, self.handle) if rows else []
        ahead = [rows[row["program_key"]] | row for row in odds if row["stage"] and row["program_key"] in rows]
        ahead.sort(key=lambda row: (row["to_approval"], row["published_at"]), reverse=True)
        return self._told((row | {"keys": {row["drug_key"]}}, prospects.program(row)) for row in ahead)

    @cached_property
    def results(self) -> list[Row]:
        """Hazard ratios on the primary endpoints of its trials. Base rates do not know of them."""
        rows = self._rows(
            """SELECT DISTINCT drug, drug_key, nct_id, locator, quote FROM gold.comparison
               WHERE {own} AND is_primary AND role = 'tested' AND statistic = 'hazard ratio' ORDER BY ALL"""
        )
        said = (
            Sentence.quoting(r["locator"], r["quote"].partition(";")[0], label=f"Result of {r['nct_id']}") for r in rows
        )
        return self._told(zip((row | {"keys": {row["drug_key"]}} for row in rows), said, strict=True))

    def on_program(self, program: Row) -> list[Statement]:
        return [program["said"], *(row["said"] for row in self.results if row["keys"] == program["keys"])]

    @cached_property
    def brands(self) -> list[Row]:
        """Those on the market, largest first."""
        rows = self._rows(
            """FROM gold.exposure WHERE {own} AND NOT coalesce(discontinued, false)
               ORDER BY revenue * 365 / (period_end - period_start + 1) DESC NULLS LAST,
                   shared_line, coalesce(part_b_spending, 0) + coalesce(part_d_spending, 0) DESC,
                   loe_date DESC, brand"""
        )
        return [row | {"keys": set(row["drug_keys"] or ())} for row in rows]

    def exposure(self, brand: Row) -> tuple[Statement, ...]:
        said = self.gate.admit([*wording.sales(brand), *wording.exclusivity(self.snapshot, brand)])
        self._exposed += said
        return said

    @cached_property
    def catalysts(self) -> list[Row]:
        rows = self._rows(
            """SELECT fact.*, drug, drug_key, nct_id FROM gold.fact_catalyst AS fact
               LEFT JOIN (SELECT trial_key, nct_id FROM gold.dim_trial) USING (trial_key)
               LEFT JOIN (SELECT program_key, drug, drug_key FROM gold.dim_program) USING (program_key)
               WHERE {own} AND event_type <> 'loe' AND latest_date >= if(event_type = 'pdufa', $2, $3)
               ORDER BY expected_date, confidence DESC, catalyst_id""",
            self.snapshot.as_of - _UNDECIDED,
            self.snapshot.as_of,
        )
        return self._told((row | {"keys": {row["drug_key"]}}, wording.catalyst(row)) for row in rows)

    @cached_property
    def findings(self) -> list[Row]:
        """Those of the last year in which there were any, most worth reading first."""
        rows = {row["finding_id"]: row for row in self._rows("FROM gold.findings WHERE {own}")}
        detectors = sorted({row["detector"] for row in rows.values()} - {*_STATES, "documents"})
        ranked = findings(self.snapshot, self.handle, detectors, limit=_READ) if detectors else []
        newest = max((row["published_at"] for row in ranked), default=date.max)
        since = max(newest - _YEAR, self.snapshot.as_of - 3 * _YEAR)
        recent = [rows[row["finding_id"]] for row in ranked if row["published_at"] >= since]
        # Of several that open alike, such as each change of the runway's guidance, the latest stands.
        latest = {_opening(row): row for row in sorted(recent, key=lambda row: row["published_at"])}
        recent = [row for row in recent if latest[_opening(row)] is row]
        return self._told((row, wording.finding(row)) for row in recent[: 2 * _SHOWN])

    def naming(self, *names: str | None) -> list[Statement]:
        """The findings that name one of these."""
        pattern = "|".join(re.escape(name) for name in names if name)
        return [row["said"] for row in self.findings if re.search(rf"(?i)\b(?:{pattern})\b", row["summary"])]

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        # Brands that share a line of revenue are told of once.
        lines = {row["revenue_line"] or row["brand"]: row for row in reversed(self.brands)}
        brands = [row for row in self.brands if row in lines.values()]
        listed: dict[str, Sequence[Sequence[Statement]]] = {
            "Pipeline": list(map(self.on_program, self.programs)),
            "Catalysts": [[row["said"]] for row in self.catalysts],
            "Products and their exposure": [self.exposure(row) if n < _SHOWN else () for n, row in enumerate(brands)],
            "Findings": [[row["said"]] for row in self.findings],
        }
        sections = [Section(heading="Position", statements=self.position)]
        for heading, groups in listed.items():
            notes: tuple[str, ...] = (f"the first {_SHOWN} are shown",) if groups[_SHOWN:] else ()
            shown = tuple(statement for group in groups[:_SHOWN] for statement in group)
            sections.append(Section(heading=heading, statements=shown, notes=notes + _CAVEATS.get(heading, ())))
        return tuple(section for section in sections if section.statements)

    def telling(self, source: Source) -> list[Statement]:
        """What the dossier makes of a piece of evidence."""
        quote = _plain(source.quote)
        fitting = (
            said
            for said in self.statements()
            if any((each.locator, _plain(each.quote)) == (source.locator, quote) for each in said.sources[:1])
            or (not quote and not said.sources and said.locators[:1] == (source.locator,))
        )
        return list({said.text: said for said in fitting}.values())

    def quoting(self, source: Source) -> list[Statement]:
        """The evidence in its own words, if they verify."""
        said = self.gate.judge(wording.cited(source))
        return [said] if isinstance(said, Statement) else []

    def statements(self) -> list[Statement]:
        listed = (row["said"] for rows in (self.programs, self.results, self.catalysts, self.findings) for row in rows)
        return [*(statement for section in self.sections for statement in section.statements), *listed, *self._exposed]


def _opening(finding: Row) -> tuple[str, str | None]:
    return re.split(r"[\d“]", finding["summary"], maxsplit=1)[0], finding["drug"]


def _plain(quote: str | None) -> str:
    return " ".join((quote or "").split())
