"""From the names that a person types to the watchlist."""

import re
from collections.abc import Sequence
from contextlib import closing, suppress
from datetime import date
from itertools import islice

from dateutil.relativedelta import relativedelta
from rapidfuzz import fuzz, process

from assay.evidence.drugs import spelling
from assay.model.errors import AssayError
from assay.model.identifiers import as_cik, as_ticker, name_alias, short_name
from assay.model.settings import Settings
from assay.model.time import new_york_date, now
from assay.parsers.label.spl import is_repackaged
from assay.sources.ctgov import ClinicalTrials
from assay.sources.dailymed import DailyMed, Listing
from assay.sources.edgar import Edgar, Security
from assay.sources.http import QueryFailed
from assay.sources.openfda import OpenFda
from assay.store.home import Home
from assay.watch.watchlist import Company, Drug, Watchlist

# Pharmaceutical preparations, diagnostics, biologics, and commercial research.
UNIVERSES = {"biotech": ("2834", "2835", "2836", "8731")}

_SET_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)
_MOST_SHOWN = 8
_MOST_LABELS_OPENED = 12
_MOST_LISTINGS = 1000


def add(
    home: Home,
    settings: Settings,
    companies: Sequence[str] = (),
    drugs: Sequence[str] = (),
    rivals: Sequence[str] = (),
    universe: str | None = None,
    years: int = 5,
) -> Watchlist:
    """Follow all of these or, if any name is unknown or ambiguous, none. Returns what is new to the watchlist."""
    if settings.demo_clock:
        raise AssayError(f"{home.root} is the demo's store, which holds only fictional companies. Use another --home")
    if rivals and len(drugs) != 1:
        raise AssayError("a rival competes with one drug: give exactly one --drug with --rival")
    if universe and universe not in UNIVERSES:
        raise AssayError(f"there is no universe {universe!r}. Choose from: {', '.join(UNIVERSES)}")
    if not 1 <= years <= 40:
        raise AssayError("years must be from 1 to 40")
    since = new_york_date(now()) - relativedelta(years=years)
    found: list[Company] = []
    pinned: list[Drug] = []
    if companies or universe:
        with closing(Edgar(settings.sources, home.logs, home.cache)) as edgar:
            directory = _Directory(edgar, since)
            found = [directory.find(text.strip()) for text in companies]
            found += directory.listed_in(UNIVERSES[universe]) if universe else []
    if drugs:
        with (
            closing(DailyMed(settings.sources, home.logs, home.cache)) as dailymed,
            closing(OpenFda(settings.sources, home.logs, home.cache)) as openfda,
        ):

            def find(text: str) -> Drug:
                try:
                    return _pin(dailymed, openfda, text.strip())
                except _Unlabelled as unlabelled:
                    return _candidate(home, settings, text.strip(), unlabelled)

            pinned = [find(text) for text in drugs]
            contenders = [find(text).model_copy(update={"rival_of": pinned[0].name}) for text in rivals]
        if any(rival.is_held_as(pinned[0]) for rival in contenders):
            raise AssayError(f"{pinned[0].name} cannot be its own rival")
        pinned += contenders
    return Watchlist(companies=tuple(found), drugs=tuple(pinned)).add_to(home)


class _Unlabelled(AssayError):
    """DailyMed has no drug of that name."""


class _Directory:
    """The companies that have a ticker today."""

    def __init__(self, edgar: Edgar, since: date) -> None:
        self._edgar, self._since = edgar, since
        self._by_ticker: dict[str, Security] = {}
        self._by_cik: dict[str, Security] = {}
        for security in edgar.securities():
            with suppress(ValueError):
                self._by_ticker[as_ticker(security.ticker)] = security
                self._by_cik.setdefault(security.cik, security)

    def find(self, text: str) -> Company:
        with suppress(ValueError):
            return self._with_cik(as_cik(text))
        with suppress(ValueError, KeyError):
            return self._with_cik(self._by_ticker[as_ticker(text)].cik)
        wanted = name_alias(text)
        aliases = {security: name_alias(security.name) for security in self._by_cik.values()}
        named = [security for security, alias in aliases.items() if alias == wanted]
        begun = [security for security in aliases if _starts_with_words(security.name, text)]
        # What looks like a ticker is likelier a mistyped or delisted one than the start of another company's name.
        if len(named) == 1 or (not named and len(begun) == 1 and not re.fullmatch(r"[A-Z]{1,5}", text)):
            return self._with_cik((named or begun)[0].cik)
        if len(named or begun) > 1:
            raise AssayError(f"{text!r} could be {_companies(named or begun)}. Give a ticker or CIK")
        hint = f" Did you mean {_companies(similar)}?" if (similar := begun or self._similar(text)) else ""
        raise AssayError(f"EDGAR lists no company {text!r}.{hint} For a delisted company, give its CIK")

    def listed_in(self, industries: Sequence[str]) -> list[Company]:
        ciks = set().union(*map(self._edgar.ciks_in_industry, industries))
        listed = [s for s in self._by_cik.values() if s.cik in ciks and s.exchange not in (None, "", "OTC")]
        if not listed:
            raise AssayError(f"EDGAR gave no listed company under the SIC codes {', '.join(industries)}")
        return [self._with_cik(security.cik) for security in sorted(listed, key=lambda security: security.ticker)]

    def _with_cik(self, cik: str) -> Company:
        if security := self._by_cik.get(cik):
            return Company(cik=cik, ticker=security.ticker, name=security.name, since=self._since)
        if filer := self._edgar.submissions(cik, date.max):
            return Company(cik=cik, ticker=next(iter(filer.tickers), None), name=filer.name, since=self._since)
        raise AssayError(f"EDGAR has no filer with CIK {cik}")

    def _similar(self, text: str) -> list[Security]:
        def likeness(security: Security) -> float:
            name = short_name(security.name).casefold()
            spellings = security.ticker.casefold(), name, name.partition(" ")[0]
            return max(fuzz.ratio(text.casefold(), spelling) for spelling in spellings)

        # The file runs from the largest company down, and a stable sort keeps that order among equals.
        return [s for s in sorted(self._by_cik.values(), key=likeness, reverse=True)[:4] if likeness(s) >= 70]


def _pin(dailymed: DailyMed, openfda: OpenFda, text: str) -> Drug:
    """The application holder's label. Repackagers file copies under set ids of their own, and let them go stale."""
    if _SET_ID.fullmatch(text):
        if not (listing := next(dailymed.search(setid=text.lower()), None)):
            raise AssayError(f"DailyMed has no label with the set id {text}")
    else:
        listing = _holders(dailymed, openfda, text, _named(dailymed, text))
    return Drug(name=listing.product.title(), set_id=listing.set_id, generic=listing.ingredients.lower() or None)


def _candidate(home: Home, settings: Settings, text: str, unlabelled: _Unlabelled) -> Drug:
    """A drug with no label is one that a registered study gives. Any other name is likelier a slip of the pen."""
    if "ctgov" in settings.sources.switched_off or len(spelling(text)) < 4:
        raise unlabelled
    with closing(ClinicalTrials(settings.sources, home.logs, home.cache)) as registry:
        try:
            studies = registry.search("intr", [text]).studies
        except QueryFailed as failure:
            raise AssayError(
                f"{unlabelled}\nClinicalTrials.gov could not say if it is a candidate: {failure}"
            ) from None
    if not any(study.gives(text) for study in studies):
        raise AssayError(f"{unlabelled}\nNo study at ClinicalTrials.gov gives it, either")
    return Drug(name=text)


def _named(dailymed: DailyMed, text: str) -> list[Listing]:
    """A search matches any part of a name, so "Opdivo" also finds Opdivo Qvantig, which is another drug."""
    found = list(islice(dailymed.search(drug_name=text), _MOST_LISTINGS)) if text else []
    wanted = _words(text)
    named = (
        [listing for listing in found if _words(listing.product) == wanted and listing.ingredients]
        or [listing for listing in found if _words(listing.ingredients) == wanted]
        or [listing for listing in found if _starts_with_words(listing.product, text)]
    )
    if named:
        return named
    near = found or (list(islice(dailymed.search(drug_name=text[:3]), _MOST_LISTINGS)) if len(text) > 3 else [])
    products = sorted({listing.product.title() for listing in near})
    similar = [match[0] for match in process.extract(text.title(), products, limit=4, score_cutoff=70)]
    raise _Unlabelled(f"DailyMed has no drug {text!r}" + (f". Did you mean {', '.join(similar)}?" if similar else ""))


def _holders(dailymed: DailyMed, openfda: OpenFda, text: str, listings: list[Listing]) -> Listing:
    if len(listings) > _MOST_LABELS_OPENED:
        listings = _cross_checked(openfda, text, listings)
    if len(listings) <= _MOST_LABELS_OPENED:
        labels = {listing: dailymed.current(listing.set_id) for listing in listings}
        if not (original := [listing for listing in listings if not is_repackaged(labels[listing].root)]):
            raise AssayError(f"only repackagers list {text!r}. To follow one, give its set id:{_labels(listings)}")
        innovators = [one for one in original if any(n.startswith(("NDA", "BLA")) for n in labels[one].applications)]
        listings = innovators or original
        if len(listings) > 1:
            listings = _cross_checked(openfda, text, listings)
    if len(listings) > 1:
        raise AssayError(
            f"{text!r} has {len(listings)} labels. Give the set id of the one to follow:{_labels(listings)}"
        )
    return listings[0]


def _cross_checked(openfda: OpenFda, text: str, listings: list[Listing]) -> list[Listing]:
    """openFDA only narrows the choice, so without its answer the person chooses."""
    with suppress(QueryFailed):
        holders = openfda.holders_set_ids(text)
        return [listing for listing in listings if listing.set_id in holders] or listings
    return listings


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _starts_with_words(name: str, text: str) -> bool:
    return bool(start := _words(text)) and _words(name)[: len(start)] == start


def _companies(securities: list[Security]) -> str:
    return ", ".join(f"{security.ticker} ({security.name})" for security in securities[:_MOST_SHOWN])


def _labels(listings: list[Listing]) -> str:
    latest = sorted(listings, key=lambda listing: listing.published, reverse=True)[:_MOST_SHOWN]
    return "".join(f"\n  {listing.set_id}  {listing.published}  {listing.title}" for listing in latest)
