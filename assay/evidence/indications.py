"""One key for the spellings of an indication. It joins synonyms only, and never a disease to its subtype or stage."""

import re
from functools import cache

_ABBREVIATIONS = {
    "aml": "acute myeloid leukemia",
    "als": "amyotrophic lateral sclerosis",
    "ckd": "chronic kidney disease",
    "cll": "chronic lymphocytic leukemia",
    "copd": "chronic obstructive pulmonary disease",
    "crc": "colorectal cancer",
    "dlbcl": "diffuse large b cell lymphoma",
    "dmd": "duchenne muscular dystrophy",
    "hcc": "hepatocellular cancer",
    "hnscc": "head neck squamous cell cancer",
    "ipf": "idiopathic pulmonary fibrosis",
    "mash": "nonalcoholic steatohepatitis",
    "nash": "nonalcoholic steatohepatitis",
    "nsclc": "nonsmall cell lung cancer",
    "pah": "pulmonary arterial hypertension",
    "rcc": "renal cell cancer",
    "sclc": "small cell lung cancer",
    "sle": "systemic lupus erythematosus",
    "t1dm": "type 1 diabetes",
    "t2dm": "type 2 diabetes",
    "tnbc": "triple negative breast cancer",
}
# MeSH files cancers under "Neoplasms".
_SYNONYMS = {"carcinoma": "cancer", "neoplasm": "cancer", "tumour": "tumor", "leukaemia": "leukemia"}
_FILLERS = {"of", "the", "and", "mellitus"}
_NO_DISEASE = re.compile(r"(?:normal )?healthy(?: (?:adult|male|female|volunteer|subject|participant)s?)*")


@cache
def indication_key(condition: str) -> str:
    """The same for NSCLC and "Carcinoma, Non-Small-Cell Lung"."""
    text = re.sub(r"['’]s\b", "", condition.casefold())
    # A sign at a word's end is a biomarker's status: HER2+ is not HER2-.
    text = re.sub(r"(?<=\w)-(?=[\s,/)]|$)", " negative", text.replace("+", " positive "))
    words = re.findall(r"[^\W_]+", re.sub(r"\bnon[- ]", "non", text))
    words = [word for short in words for word in _ABBREVIATIONS.get(short, short).split() if word not in _FILLERS]
    words = [re.sub(r"(?<=\w{3}[^isu])s$", "", word) for word in words]
    # A status stays with its marker, whatever the order of the rest.
    terms = re.findall(r"\w+(?: (?:positive|negative)\b)?", " ".join(_SYNONYMS.get(word, word) for word in words))
    return "-".join(sorted({term.replace(" ", "_") for term in terms}))


def is_indication(condition: str) -> bool:
    """The registry lists healthy volunteers among a study's conditions."""
    return not _NO_DISEASE.fullmatch(condition.casefold().strip())
