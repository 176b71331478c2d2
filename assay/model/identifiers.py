"""The spellings of a company's identifiers. An alias is one of them with its kind: `ticker:RYTM`."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

_LEGAL_FORM = re.compile(
    r"(?:[\s,]+(?:&|and|inc|incorporated|corp|corporation|co|company|ltd|limited|plc|llc|l\.?p|n\.?v|s\.?a|ag|se|a/s)\.?)+$",
    re.I,
)
# EDGAR appends a state ("/ MA"), and exchanges and 13Fs append the security ("Common Stock", "- ADR").
_SUFFIX = re.compile(
    r"\s*[/\\]\s*\w{2,3}\s*[/\\]?$|[\s,-]+(?:class [a-c]\b|common s|ordinary s|american dep|sponsored ad|ad[rs]\b).*",
    re.I,
)


def as_cik(text: str | int) -> str:
    match = re.fullmatch(r"(?:CIK)?\s*0*([1-9]\d{0,9})(?:\.0)?", str(text).strip(), re.I)
    if not match:
        raise ValueError(f"{text!r} is not a CIK")
    return match[1].zfill(10)


def as_ticker(text: str) -> str:
    """One spelling for BRK.B, BRK/B and brk-b. Stooq's `.us` and Bloomberg's ` US Equity` are dropped."""
    ticker = re.sub(r"[./ ]+", "-", re.sub(r"(?:[. ]US(?: EQUITY)?|[. ]+)$", "", text.strip().upper()))
    if not re.fullmatch(r"[A-Z0-9^][A-Z0-9^$=-]{0,14}", ticker):
        raise ValueError(f"{text!r} is not a ticker")
    return ticker


def as_cusip(text: str) -> str:
    """Spreadsheets, and some filers, drop a CUSIP's leading zeros."""
    if not re.fullmatch(r"[0-9A-Z*@#]{6,9}", cusip := text.strip().upper()):
        raise ValueError(f"{text!r} is not a CUSIP")
    return cusip.zfill(9)


def as_accession(text: str) -> str:
    match = re.fullmatch(r"(\d{10})-?(\d\d)-?(\d{6})", text.strip())
    return "-".join(match.groups()) if match else text.strip()


def short_name(name: str) -> str:
    """A name as people say it: "RHYTHM PHARMACEUTICALS, INC." is Rhythm Pharmaceuticals."""
    short = _LEGAL_FORM.sub("", _SUFFIX.sub("", name.strip())) or name
    return short.title() if short.isupper() and len(short) > 4 else short


def name_alias(name: str) -> str:
    letters = unicodedata.normalize("NFKD", short_name(name).casefold().replace("&", " and "))
    return "name:" + "".join(filter(str.isalnum, letters.removeprefix("the ")))


def best_alias(cik: str | None, ticker: str | None, name: str | None = None) -> str | None:
    """The surest of the identifiers that a source gives."""
    if cik:
        return f"cik:{cik}"
    if ticker:
        return f"ticker:{ticker}"
    return name_alias(name) if name else None


def surrogate(kind: str, *natural: str) -> str:
    """A key that is the same in every store and every version. In SQL it is `md5(concat_ws('|', ...))[:16]`."""
    return hashlib.md5("|".join([kind, *natural]).encode(), usedforsecurity=False).hexdigest()[:16]


def ticker_or_name(company: Mapping[str, Any]) -> str:
    return str(company["ticker"] or company["company"] or company["company_key"])
