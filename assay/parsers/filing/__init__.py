"""One SEC document, in HTML, inline XBRL or plain text: its pages, headings and numbers."""

import re

from lxml import etree

from assay.model import measures
from assay.model.errors import Unreadable
from assay.model.locator import Passage
from assay.model.metadata import Metadata
from assay.model.pages import Condition, describe
from assay.model.parsed import Heading, PageCondition
from assay.parsers import transcript
from assay.parsers.content import Content
from assay.parsers.draft import Draft, Parser, Source
from assay.parsers.filing.cover import (
    announced_metadata,
    fiscal_period,
    labelled_drug,
    printed_metadata,
    signature_date,
)
from assay.parsers.filing.figures import Tag, add_figures, locate
from assay.parsers.filing.folios import printed_pages
from assay.parsers.filing.pages import Page, Tagged, html_pages, parse_html, text_pages
from assay.parsers.filing.untagged import untagged_assets
from assay.parsers.filing.xbrl import Xbrl
from assay.parsers.items import add_items

VERSION = f"2.{measures.VERSION}.{transcript.VERSION}"

_HTML = re.compile(r"<(?:html|body|div|p|font)[\s>]", re.I)
_SEC_FORM = re.compile(r"(?:\d+-?[KQF]|[SF]-\d|EX-|424B|(?:DEF|PRE)\w? ?14|SC )")
_REFUSAL = re.compile(r"<title>[^<]*(?:Request Rate Threshold Exceeded|Undeclared Automated Tool)", re.I)
_BROWSER_CHECK = re.compile(
    r"(?:enable|requires) javascript to (?:verify|view|continue)|get your apikey|exceeded the daily hits limit", re.I
)
_ERROR_PAGE = re.compile(
    r"<title>(?:[^<]*\|)?\s*((?:error )?[45]\d\d (?:- )?(?:not|bad|forb|serv|inte|too|gate|unau)[^<]*"
    r"|(?:page |file )?not found|access denied|file unavailable)\s*<",
    re.I,
)


def read_document(
    source: Source, markup: str, header: Metadata, *, part: int = 0, instance: etree._Element | None = None
) -> Draft:
    """`header` is what the enclosing submission says, and `instance` its XBRL where that is a separate exhibit."""
    if _HTML.search(markup, 0, 8192):
        root = parse_html(markup)
        (pages, tagged), xbrl = html_pages(root), Xbrl.inline(root)
    else:
        pages, tagged, xbrl = text_pages(markup), [], Xbrl({}, {}, [], {})
    if instance is not None and not xbrl.cover:
        xbrl = Xbrl.instance(instance)
    if not any(page.text for page in pages) and not part:
        raise Unreadable("the document has no text")
    return read_pages(source, pages, header, part=part, xbrl=xbrl, tagged=tagged)


def read_pages(
    source: Source,
    pages: list[Page],
    header: Metadata | None = None,
    *,
    part: int = 0,
    xbrl: Xbrl | None = None,
    tagged: list[Tagged] | None = None,
    paged: bool = True,
    labels: dict[int, str] | None = None,
    conditions: dict[int, Condition] | None = None,
) -> Draft:
    """The one route from pages to a document. Without a `header` it is a filing only if it or its catalog says so.

    A text that is not `paged` was cut into pages by its parser, so it prints no numbers. `labels` are the numbers that
    the file itself gives its pages.
    """
    texts, xbrl = [page.text for page in pages], xbrl or Xbrl({}, {}, [], {})
    draft = _identified(source, texts, header, xbrl, part)
    if _may_be_call(draft) and (call := transcript.read(draft, texts)):
        return call
    labels, conditions = labels or {}, conditions or {}
    folios = printed_pages(texts) if paged else [None] * len(texts)
    draft.passages = [Passage(f"p{n}", labels.get(n, folios[n - 1]), text) for n, text in enumerate(texts, 1)]
    _add_conditions(draft, conditions)
    for page_no, page in enumerate(pages, 1):
        for position in page.headings:
            text = page.text[position:].partition("\n")[0].strip()
            draft.add(Heading, page_no=page_no, position=position, text=text, valid_from=draft.published)
    add_items(draft)

    known = draft.metadata
    if xbrl.numbers:
        draft.check_filer(xbrl.metadata.cik)
        if xbrl.metadata.ticker not in (None, known.ticker):
            draft.notes.append(f"prints the ticker {xbrl.metadata.ticker}, but the import gives it {known.ticker}")
        add_figures(draft, locate(draft, xbrl, tagged or []), len(xbrl.numbers))
    elif known.subject and known.period_end and re.match(r"10-?[KQ]", known.form or ""):
        assets = untagged_assets(draft.passages, known.period_end)
        # OCR can misread a digit that no sum would catch.
        assets = [found for found in assets if int(found.passage.part[1:]) not in conditions]
        add_figures(draft, [Tag(str(serial), {}, found=found) for serial, found in enumerate(assets, 1)], len(assets))
    if not part:
        draft.identify()
    return draft


def _may_be_call(draft: Draft) -> bool:
    """A filing stays one whatever it quotes, but an exhibit can be a transcript."""
    form = draft.metadata.form or ""
    is_filing = draft.metadata.accession or _SEC_FORM.match(form) or form in ("425", "LABEL")
    return not is_filing or form.startswith("EX-99") or form in ("CALL", "TRANSCRIPT")


def _add_conditions(draft: Draft, conditions: dict[int, Condition]) -> None:
    for page_no, condition in conditions.items():
        draft.add(PageCondition, page_no=page_no, condition=condition, valid_from=draft.published)
    for condition in sorted(set(conditions.values())):
        draft.notes.append(f"has {describe(condition, [n for n in conditions if conditions[n] == condition])}")


def _identified(source: Source, texts: list[str], header: Metadata | None, xbrl: Xbrl, part: int) -> Draft:
    given, printed = source.metadata, printed_metadata(texts)
    if header is None and not _SEC_FORM.match(given.form or printed.form or "") and not given.accession:
        drug = labelled_drug(texts[0])
        stated = Metadata(form="LABEL") if drug else announced_metadata(texts[0], given, source.imported_on)
        draft = Draft(source, "document", stated)
        draft.title = drug and f"{drug} label"
    else:
        header = header or Metadata()
        draft = Draft(source, "filing", header.over(xbrl.metadata).over(printed), part=part)
        if part:
            # A catalog's form is the submission's, not the exhibit's.
            draft.metadata = Metadata(form=header.form).over(draft.metadata)
        if part or (draft.metadata.form or "").startswith("EX-"):
            if not draft.metadata.published and texts:
                dateline = announced_metadata(texts[0], given, source.imported_on).published
                draft.metadata = draft.metadata.over(Metadata(published=dateline))
            draft.kind = "exhibit"
        elif printed.period_end and not draft.metadata.period_end:
            # A catalog's year names the period, but only the cover says when it ends.
            draft.metadata = Metadata(period=printed.period).over(draft.metadata)
        draft.signed_on = signature_date(texts, draft.metadata.period_end, source.imported_on)
    draft.fiscal_period = xbrl.fiscal_period or fiscal_period(texts, draft.metadata, given)
    return draft


def _recognises(content: Content) -> bool:
    if _REFUSAL.search(content.head):
        raise Unreadable("this is EDGAR's refusal page, not the document that was asked for")
    if error := _ERROR_PAGE.search(content.head):
        raise Unreadable(f"this is a server's error page ({error[1].strip()}), not the document that was asked for")
    if content.first_tag and _BROWSER_CHECK.search(content.head):
        raise Unreadable("this is a site's browser check or limit notice, not a filing or prices. Download it again")
    return bool(content.first_tag and _HTML.search(content.head))


PARSER = Parser("html", VERSION, _recognises, lambda source: [read_document(source, source.content.text, Metadata())])
