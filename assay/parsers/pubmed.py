"""PubMed's efetch XML. Each record is a document of one page: its title, its identifiers and its abstract."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from lxml import etree

from assay.model.errors import Unreadable
from assay.model.locator import Passage
from assay.model.metadata import Metadata
from assay.model.months import month_number
from assay.model.results import Article
from assay.parsers.content import one_line, parse_xml
from assay.parsers.draft import Draft, Parser, Source

_RECORDS = ("PubmedArticle", "PubmedBookArticle")
_ROOTS = ("pubmedarticleset", "pubmedbookarticleset", "pubmedarticle", "pubmedbookarticle", "efetchresult")
_NCT = re.compile(r"\bNCT ?(\d{8})\b", re.I)
_DATE = re.compile(r"\b((?:1[89]|20)\d\d)\b(?: ([A-Za-z]{3,9}|\d\d?)\b(?: (\d\d?)\b)?)?")
_RAISED = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
_AUTHORS_SHOWN = 6


def _parse(source: Source) -> Iterator[Draft]:
    root = parse_xml(source.content.text)
    records = list(root.iter(*_RECORDS))
    if not records:
        error = _first(root, ".//ERROR")
        raise Unreadable(f"it is PubMed's error, not an article: {error}" if error else "it holds no PubMed article")
    articles = {_first(record, "*/PMID"): record for record in records}
    nameless = sum(not _first(record, "*/PMID").isdigit() for record in records)
    if nameless == len(records):
        raise Unreadable("malformed PubMed file: no article in it has a PMID")
    for part, (pmid, record) in enumerate(pair for pair in articles.items() if pair[0].isdigit()):
        draft = _article(source, record, pmid, part)
        if nameless and not part:
            draft.notes.append(f"has articles with no PMID, which are left out: {nameless} of {len(records)}")
        yield draft


def _article(source: Source, record: etree._Element, pmid: str, part: int) -> Draft:
    stated = Metadata(published=_published(record), url=f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/")
    draft = Draft(source, "article", stated, part=part)
    # The address of the request that fetched a batch is not that of any article in it.
    draft.metadata = draft.metadata.model_copy(update={"url": stated.url})
    title = _first(record, ".//ArticleTitle") or _first(record, ".//VernacularTitle") or _first(record, ".//BookTitle")
    draft.title = title.rstrip(".") or f"PMID {pmid}"
    abstract = [
        ": ".join(filter(None, [one_line(section.get("Label", "")), _text(section)]))
        for section in record.iterfind(".//Abstract/AbstractText")
    ]
    types = _all(record, ".//PublicationType")
    registered = _NCT.findall(" ".join(_all(record, ".//DataBank//AccessionNumber")))
    trials = [f"NCT{number}" for number in dict.fromkeys(registered or _NCT.findall(" ".join([title, *abstract])))]
    notices = _linked(record, "RetractionIn", "RefSource")
    authors = [_text(name) for name in record.xpath(".//Author/LastName | .//Author/CollectiveName")]
    details = {
        "Authors": authors[:_AUTHORS_SHOWN] + ["et al"] * (len(authors) > _AUTHORS_SHOWN),
        "Journal": _all(record, ".//Journal/Title"),
        "PMID": [pmid],
        "DOI": _all(record, "PubmedData/ArticleIdList/ArticleId[@IdType='doi']"),
        "Publication types": types,
        "Trials": trials,
        "Substances": _all(record, ".//NameOfSubstance"),
        "Retraction in": notices,
        "Retraction of": _linked(record, "RetractionOf", "RefSource"),
        "Expression of concern in": _linked(record, "ExpressionOfConcernIn", "RefSource"),
        "Erratum in": _linked(record, "ErratumIn", "RefSource"),
    }
    lines = [f"{name}: {'; '.join(values).rstrip('.')}." for name, values in details.items() if values]
    draft.passages.append(Passage("p1", "1", "\n".join(filter(None, [title, *abstract, *lines]))))

    retracted_on = None
    if notices or "Retracted Publication" in types:
        retracted_on = max(draft.published, min(filter(None, map(_first_day, notices)), default=draft.published))
        draft.notes.append(f"holds a retracted article (PMID {pmid}), whose results do not stand")
    draft.add(
        Article,
        pmid=pmid,
        publication_types="\n".join(types),
        nct_ids=" ".join(trials),
        revised_on=_first_day(_dates(record, "*/DateRevised")),
        retracted_on=retracted_on,
        retracts=" ".join(_linked(record, "RetractionOf", "PMID")),
        locator=f"{draft.doc_id}#p1",
        valid_from=draft.published,
    )
    return draft


def _published(record: etree._Element) -> date | None:
    """The first day on which it was surely out. An issue's date is often vague, or months after it went online."""
    online = _last_day(_dates(record, ".//ArticleDate"))
    listed = _last_day(_dates(record, ".//PubMedPubDate[@PubStatus='entrez']"))
    return online or min(filter(None, [listed, _last_day(_dates(record, ".//PubDate"))]), default=None)


def _dates(record: etree._Element, path: str) -> str:
    return " ".join(_all(record, f"{path}/*"))


def _first_day(text: str) -> date | None:
    if not (match := _DATE.search(text)):
        return None
    year, named = int(match[1]), (match[2] or "").lower()
    month = int(named) if named.isdigit() else month_number(named)
    with suppress(ValueError):
        return date(year, month, int(match[3] or 1)) if month else date(year, 1, 1)
    return None


def _last_day(text: str) -> date | None:
    """Of `2018 May 17`, `2012 Sep`, `1998 Dec-1999 Jan` or `2000 Spring`."""
    years = list(re.finditer(r"\b(?:1[89]|20)\d\d\b", text))
    if not years:
        return None
    year, month, day = int(years[-1][0]), 0, 0
    for word in re.findall(r"\w+", text[years[-1].end() :].lower()):
        if named := month_number(word):
            month, day = named, 0
        elif word.isdecimal() and not day:
            month, day = (month, int(word)) if month else (int(word), 0)
    if not 1 <= month <= 12:
        return date(year, 12, 31)
    last = calendar.monthrange(year, month)[1]
    return date(year, month, min(day or last, last))


def _linked(record: etree._Element, relation: str, field: str) -> list[str]:
    return _all(record, f".//CommentsCorrections[@RefType='{relation}']/{field}")


def _all(record: etree._Element, path: str) -> list[str]:
    return list(filter(None, map(_text, record.iterfind(path))))


def _first(record: etree._Element, path: str) -> str:
    return next(iter(_all(record, path)), "")


def _text(element: etree._Element) -> str:
    """Without markup. A power stays raised, or 10⁹ would read as 109."""
    for raised in element.iter("sup"):
        if re.fullmatch(r"[-+]?\d+", power := (raised.text or "").strip().replace("−", "-")):
            raised.text = power.translate(_RAISED)
    return one_line("".join(element.itertext()))


PARSER = Parser("pubmed", "1", lambda content: content.first_tag in _ROOTS, _parse)
