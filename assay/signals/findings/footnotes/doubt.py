"""Whether a document concludes that there is substantial doubt about the company as a going concern."""

import re
from datetime import timedelta

import pandas as pd

from assay.model.footnotes import GoingConcern, Stance
from assay.signals.dates import YEAR
from assay.signals.findings import as_frame
from assay.signals.findings.footnotes.notes import sentences_with
from assay.signals.prose import Prose, with_pages

_CUE = re.compile(r"(?i)going[\s-]+concern|substantial\s+doubt")
_DOUBT = re.compile(r"(?i)(?:substantial|significant) doubt|material uncertaint")
_OURS = re.compile(
    r"(?i)\b(?:our|(?:company|group|corporation|partnership|registrant)[’']s) (?:\w+ )?(?:ability|status)"
    r"|\b(?:we|company|group) (?:will|can|would)|\b(?:company|group)\b.*\bits ability"
    r"|\b(?:the|this|that|such) substantial doubt"
)
_OTHERS = re.compile(
    r"(?i)\b(?:licensee|licensor|partner|supplier|investee|tenant|borrower|collaborator|disclosed"
    r"|announced)\b.*\b(?:its|their) ability"
)
_CONCLUDED = re.compile(r"(?i)\b(?:concluded|determined)\b")
_SUPPOSED = re.compile(
    r"(?i)\b(?:if|whether|unless|should|when|in the event|in the future"
    r"|requires? (?:\w+ ){1,3}to (?:evaluate|assess|disclose)"
    r"|an entity|AS[CU] .{,40}(?:requires|defines|provides))\b"
    r"|\b(?:may|might|could|would|will)\b(?: not)?(?: \w+){0,2} (?:rais|caus|creat|cast|conclud|determin|express"
    r"|contain|includ|result|lead|be\b(?= $| a))"
)
_NOT_ALLEVIATED = re.compile(r"(?i)\b(?:not|cannot|insufficient|unable)\b[^.]{,60}(?:alleviat|mitigat|remov)")
_ALLEVIATED = re.compile(
    r"(?i)\b(?:(?:has|have|is|was|been) (?:\w+ )?(?:alleviated|removed|resolved|eliminated)|alleviate[sd]|no longer"
    r"|(?:sufficient to |(?<!\bto )(?<!may )(?<!ould )(?<!might )(?<!help ))alleviate)\b"
)
_DENIED = re.compile(r"(?i)\b(?:no|not|nor)\b(?: (?!sufficient|enough|and\b|which|raising)\w+){0,12} $")
_ASSERTED = re.compile(
    r"(?i)\b(?:rais(?:e[sd]?|ing)|casts?|exists?|there (?:is|remains|continues)|ha(?:ve|s) substantial|express\w+"
    r"|creates?|gives? rise"
    r"|explanatory paragraph)\b"
)
_REPORTED = re.compile(r"(?i)\b(?:raised|existed|was|concluded|expressed|report|opinion)\b")
_PAST = re.compile(r"(?i)\b(?:previously|in the past|prior (?:periods?|years?)|historically|existed|there was)\b")
# An explanation of the doubt comes before the conclusion that it is alleviated.
_PREVAILS: tuple[Stance, ...] = ("alleviated", "raised", "denied")


def going_concern(texts: pd.DataFrame, pages: pd.DataFrame) -> pd.DataFrame:
    """What each report, release or prospectus concludes about substantial doubt."""
    found = []
    for text, own in with_pages(texts, pages):
        # A prospectus rests on the last audit, which can be of the year before last.
        since = text.period_end - timedelta(days=7) if text.report_id else text.valid_from - timedelta(days=456)
        said: dict[Stance, Prose] = {}
        stands = False
        for sentence in sentences_with(_CUE, text.doc_id, own):
            if stance := stance_of(sentence.text, since.year):
                said.setdefault(stance, sentence)
                stands |= stance == "raised" and bool(_NOT_ALLEVIATED.search(sentence.text))
        if stance := "raised" if stands else next((stance for stance in _PREVAILS if stance in said), None):
            [doubt, *_] = _DOUBT.finditer(said[stance].text)
            shared = {name: getattr(text, name) for name in ("doc_id", "company_key", "valid_from", "claim_class")}
            found.append(GoingConcern(stance=stance, **shared, **said[stance].place(*doubt.span())._asdict()))
    return as_frame(GoingConcern, found)


def stance_of(sentence: str, year: int) -> Stance | None:
    """None for a heading, a supposition, a recital of the rule, another company's doubt, or that of an earlier year."""
    doubts = list(_DOUBT.finditer(sentence))
    if (
        not doubts
        or not sentence.rstrip('”")| ').endswith((".", ";"))
        or not _OURS.search(sentence)
        or _OTHERS.search(sentence)
    ):
        return None
    # "We evaluated whether there is doubt, and concluded that there is" says what its last clause says.
    verdicts = [match.start() for match in _CONCLUDED.finditer(sentence)]
    is_verdict = verdicts and verdicts[-1] < doubts[-1].start() and not re.match(r"(?i)if\b", sentence)
    clause = sentence[verdicts[-1] :] if is_verdict else sentence
    [doubt, *_] = _DOUBT.finditer(clause)
    lead = clause[: doubt.start()]
    if _SUPPOSED.search(lead) or re.search(
        r"(?i)^.{,120}\b(?:may|might|could|would) (?:\w+ )?(?:exist|arise)|^.{,80}\bexists (?:when|if)\b",
        clause[doubt.end() :],
    ):
        return None
    if _NOT_ALLEVIATED.search(clause):
        return "raised"
    if _ALLEVIATED.search(clause) and not re.search(r"(?i)no longer (?:have|has|be|generat)", lead):
        return "alleviated"
    if _DENIED.search(lead) or re.search(r"(?i)\b(?:does|did) not exist|is not raised", clause):
        return "denied"
    years = [int(each) for each in YEAR.findall(sentence)]
    is_past = max(years) < year and _REPORTED.search(sentence) if years else _PAST.search(sentence)
    return "raised" if _ASSERTED.search(clause) and not is_past else None
