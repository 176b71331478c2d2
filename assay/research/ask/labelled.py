"""Lines that go by a filer's own words: products, segments, regions, reserves and any other tagged line."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assay.model.locator import line_at, row_cells
from assay.model.sentences import Source
from assay.research.ask.question import FILLER, Question
from assay.research.ask.series import FIGURES, Series, of_concepts
from assay.search.shelf import Company
from assay.search.words import words
from assay.store import texts
from assay.store.snapshot import Row, Snapshot


class Region(NamedTuple):
    name: str
    pattern: str
    members: str
    """How filers tag it, in lower case and without spaces."""


_US = r"(?:the )?(?:(?-i:US)|u\.s\.?|usa|united states|(?<=the )us|us(?= (?:¦|sales|revenue|net|product)))"
_REGIONS = (
    Region(
        "outside the US",
        rf"(?:outside(?: of)? |ex-|non-)(?:{_US}|us)|international(?:ly)?|overseas|abroad|ous",
        "nonus|international|outsidetheunitedstates",
    ),
    Region("in the US", rf"{_US}|domestic(?:ally)?", "us|unitedstates"),
    Region("in Europe", "europe(?:an)?", "europe"),
    Region("in China", "china|chinese", "cn|china"),
    Region("in Japan", "japan(?:ese)?", "jp|japan"),
    Region("in Germany", "germany?", "de|germany"),
    Region("in Latin America", "latin america", "latinamerica"),
    Region("in emerging markets", "emerging markets", "emergingmarkets"),
    Region("in the rest of the world", "rest of (?:the )?world", "restof(?:the)?world"),
)
# A line's name says this much without telling it from another.
_OF_ANY_LINE = r"(?i)\(\w\)|\b(?:net|total|direct|sales|revenues?|and|family)\b|[®™]"
_MOVEMENTS = {"balance": "balance", "provision": "provision", "payment": "payments", "release": "release"}


def take_regions(question: Question) -> list[Region | None]:
    """None is the whole world."""
    regions: list[Region | None] = [region for region in _REGIONS if question.take(region.pattern)]
    return [*regions, None] if question.take("worldwide|global(?:ly)?|ww") or not regions else regions


def segment_lines(snapshot: Snapshot, companies: Sequence[Company], measure: str) -> list[Row]:
    """Of every company, if none is named."""
    return snapshot.rows(
        """SELECT segments.*, company FROM gold.segments JOIN gold.companies USING (company_key)
           WHERE measure = $1 AND level <> 'company' AND (len($2) = 0 OR list_contains($2, company_key))
           ORDER BY published_at, basis LIKE '%eliminations', length(members), terms""",
        [measure, [company.key for company in companies]],
    )


def take_labels(question: Question, rows: list[Row], aliases: dict[str, str]) -> list[list[Row]]:
    """The rows of each line that is named, the longest name first. `aliases` has other names for a product."""
    by_name: defaultdict[tuple[str, ...], list[Row]] = defaultdict(list)
    names = {label: set(_names(label)) for label in {row["label"] for row in rows}}
    for row in rows:
        for name in names[row["label"]]:
            by_name[name].append(row)
    found = {}
    for name in sorted(by_name, key=lambda name: (-len(name), name)):
        spelled = [r"\W+(?:and\W+)?".join(rf"{re.escape(word)}s?" for word in name)]
        spelled += [re.escape(said) for said, brands in aliases.items() if " ".join(name) in brands.split("|")]
        if match := question.take("|".join(spelled)):
            found[match.start()] = by_name[name]
    return [found[start] for start in sorted(found)]


def _names(label: str) -> Iterator[tuple[str, ...]]:
    """Its whole name, and each product's where a line holds several or an alliance's share of one."""
    whole = re.sub(_OF_ANY_LINE, " ", label)
    for said in (whole, *re.split("/", re.sub(r"(?i)\balliance\b", " ", whole))):
        if name := tuple(word.removesuffix("s") for word in re.findall(r"[^\W_]+", said.lower())):
            yield from [name] if name not in (("other",), ("all", "other")) or said is whole else []


def of_label(rows: list[Row], region: Region | None) -> Iterator[Series]:
    """One for each company that reports the line."""
    for key in dict.fromkeys(row["company_key"] for row in rows):
        own = [row for row in rows if row["company_key"] == key]
        last = own[-1]
        company = Company(key, last["ticker"], last["company"])
        kept = [row for row in own if _is_in(row["region"], region)]
        values: defaultdict[tuple[object, ...], set[tuple[str, float]]] = defaultdict(set)
        for row in kept:
            values[row["doc_id"], row["period_start"], row["period_end"]].add((row["members"], row["value"]))
        # "Other" is the name of several lines of one report.
        if any(len({members for members, _ in each}) > 1 and len({v for _, v in each}) > 1 for each in values.values()):
            kept = []
        label, sources = _shown(kept[-1] if kept else last)
        what = (
            "segment profit"
            if last["measure"] == "profit"
            else ""
            if re.search("(?i)revenue|sales", label)
            else "revenue"
        )
        name = " ".join(filter(None, [label, what, region and region.name]))
        yield Series(company, name, "segments", sources=sources).fill(kept)


def _shown(row: Row) -> tuple[str, tuple[Source, ...]]:
    """The 9 of Gardasil 9 is no number of ours, so such a name is quoted."""
    if re.search(r"(?<![\w-])\d", row["label"]):
        return f"“{row['label']}”", (Source(locator=row["locator"], quote=row["label"]),)
    is_plain = re.match(r"(?:Net|Product|Other|Licens\w+|Collaboration|Grant|Alliance) ", row["label"])
    return row["label"][0].lower() + row["label"][1:] if is_plain else row["label"], ()


def _is_in(member: str | None, region: Region | None) -> bool:
    if not (member and region):
        return not (member or region)
    return bool(re.fullmatch(region.members, re.sub(r"\W|member$", "", member.rpartition(":")[2].lower())))


def of_region(snapshot: Snapshot, company: Company, region: Region) -> Series:
    """All of a company's revenue there."""
    rows = snapshot.rows(
        FIGURES.format(
            """label SIMILAR TO 'us-gaap:(Revenues|RevenueFromContractWithCustomer..cludingAssessedTax)'
               AND dimensions SIMILAR TO 'srt:StatementGeographicalAxis=[^;]*' ORDER BY figure_id"""
        ),
        [company.key],
    )
    return Series(company, f"revenue {region.name}", "figures").fill(r for r in rows if _is_in(r["dimensions"], region))


def of_reserves(snapshot: Snapshot, company: Company, nature: str, component: str | None) -> list[Series]:
    """The total if the company states one, and otherwise each account under its own name."""
    rows = snapshot.rows(
        """SELECT *, '+' || figure_id AS terms FROM gold.reserves
           WHERE company_key = $1 AND nature = $2 AND ($3 IS NULL OR account ILIKE '%' || $3 || '%')
           ORDER BY repeated, figure_id""",
        [company.key, nature, component],
    )
    whole = [row for row in rows if not row["segment"]] or rows
    totals = [row for row in whole if row["component"] == "total"]
    accounts: defaultdict[str, list[Row]] = defaultdict(list)
    for row in whole if component or not totals else totals:
        account = "total gross-to-net" if row["account"].lower() == "total" else row["account"].lower()
        accounts[" ".join(filter(None, [row["segment"], account, _MOVEMENTS[nature]]))].append(row)
    return [Series(company, name, "reserves").fill(each) for name, each in accounts.items()]


def of_words(snapshot: Snapshot, company: Company, said: Sequence[str]) -> Series | None:
    """The one tagged line whose printed label, or concept, has these words and no other."""
    rows = snapshot.rows(
        """SELECT DISTINCT ON (label, doc_id) label, figure.locator, position, text_id
           FROM gold.figures AS figure JOIN gold.documents USING (doc_id)
           WHERE company_key = ? AND dimensions = '' AND label LIKE '%:%' AND page_count > 0
           ORDER BY label, doc_id, try_cast(split_part(figure_id, ':', 2) AS INT)""",
        [company.key],
    )
    pages = texts.get(snapshot.con, snapshot.home, {row["text_id"] for row in rows}, list({r["locator"] for r in rows}))
    wanted, printed, tagged = _stems(" ".join(said)), {}, {}
    for row in rows:
        cells = row_cells(line_at(pages[row["locator"]].text, row["position"])[1]) if row["locator"] in pages else []
        label = re.sub(r"\s*\(.*?\)", "", cells[0]).strip(" :") if cells else ""
        spelled = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", row["label"].partition(":")[2])
        # A cash flow statement prints the change in a balance under the balance's name.
        if (
            _stems(label) in (wanted, wanted - _stems("expenses"))
            and label
            and "IncreaseDecrease" not in row["label"]
            and not re.search(r"\d", label)
        ):
            printed[row["label"]] = label
        if _stems(spelled) == wanted:
            tagged[row["label"]] = spelled
    found = {concept: printed[concept] for concept in printed.keys() & tagged.keys()} or printed or tagged
    if len(found) != 1 or not wanted - _stems("other income expense loss product share change cost"):
        return None
    [(concept, name)] = found.items()
    return of_concepts(snapshot, company, name.lower(), [concept])


def _stems(text: str) -> frozenset[str]:
    telling = (word for word in re.findall(r"[^\W_]+", text.lower()) if word not in FILLER | {"net", "total"})
    return frozenset(words(" ".join(telling)))
