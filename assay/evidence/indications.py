"""One name for each disease, however a registry or a person spells it. Readers import this, so it needs no pandas."""

import re
from collections.abc import Iterable

SOLID_TUMOURS = "solid tumours"

_CANCER = r"(?:cancers?|carcinomas?|adenocarcinomas?|neoplasms?|tumou?rs?|malignanc(?:y|ies))"
_KIND = r"(?:(?:squamous|clear|ductal|epithelial|serous|cell) ){0,3}"
_LEUKAEMIA = r"leuka?emias?"


def _site(adjectives: str) -> str:
    return rf"(?:{adjectives}) {_KIND}{_CANCER}|{_CANCER} of (?:the )?(?:{adjectives})"


# Read in order, on text without case or punctuation. Words that one has matched are not read again.
_CANCERS = {
    "NSCLC": rf"m?nsclc|non ?small ?cell (?:lung|bronchial)(?: {_CANCER})?|lung {_CANCER} non ?small cell"
    rf"|non ?small cell {_CANCER} of (?:the )?lung|lung adenocarcinoma|adenocarcinoma of (?:the )?lung",
    "SCLC": rf"sclc|small ?cell lung(?: {_CANCER})?|small cell {_CANCER} of (?:the )?lung|lung {_CANCER} small cell",
    "lung cancer": _site("lung"),
    "triple-negative breast cancer": rf"m?tnbc|triple negative breast(?: {_CANCER})?",
    "breast cancer": _site("breast"),
    "colorectal cancer": rf"m?crc|{_site('colo ?rectal|colon|rectal')}",
    "gastric cancer": _site("gastric|stomach|gastro ?o?esophageal(?: junction)?|gej"),
    "oesophageal cancer": rf"escc|{_site('o?esophageal|o?esophagus')}",
    "pancreatic cancer": rf"pdac|{_site('pancreatic|pancreas')}",
    "hepatocellular carcinoma": rf"hcc|{_site('hepatocellular')}",
    "biliary tract cancer": rf"cholangiocarcinoma|{_site('biliary(?: tract)?|gallbladder')}",
    "renal cell carcinoma": rf"(?:cc)?rcc|{_site('renal|kidney')}",
    "urothelial cancer": rf"n?mibc|{_site('urothelial|bladder')}",
    "prostate cancer": rf"m?crpc|mhspc|{_site('prostate|prostatic')}",
    "ovarian cancer": _site("ovarian|ovary"),
    "endometrial cancer": _site("endometrial"),
    "cervical cancer": _site("cervical|cervix"),
    "head and neck cancer": rf"hnscc|scchn|{_site('head (?:and )?neck')}",
    "thyroid cancer": _site("thyroid"),
    "uveal melanoma": r"uveal melanoma",
    "melanoma": r"(?<!non )melanomas?",
    "glioblastoma": r"glioblastoma|gbm",
    "mesothelioma": r"mesothelioma",
    "multiple myeloma": r"myeloma|rrmm",
    "AML": rf"aml|acute myel(?:oid|ogenous) {_LEUKAEMIA}",
    "ALL": rf"acute lympho(?:blastic|cytic) {_LEUKAEMIA}|^all$",
    "CLL": rf"cll|chronic lymphocytic {_LEUKAEMIA}",
    "CML": rf"cml|chronic myel(?:oid|ogenous) {_LEUKAEMIA}",
    "MDS": r"mds|myelodysplastic syndromes?",
    "myelofibrosis": r"myelofibrosis",
    "DLBCL": r"dlbcl|diffuse large b cell lymphoma",
    "follicular lymphoma": r"follicular lymphoma",
    "mantle cell lymphoma": r"mantle cell lymphoma",
    "non-Hodgkin lymphoma": r"nhl|non hodgkin(?: ?s)? lymphoma",
    "Hodgkin lymphoma": r"hodgkin(?: ?s)? (?:lymphoma|disease)",
    SOLID_TUMOURS: rf"solid (?:malignant )?{_CANCER}|^(?:(?:advanced|metastatic|locally|malignant) )*{_CANCER}$",
}
_OTHERS = {
    "asthma": r"asthma",
    "COPD": r"copd|chronic obstructive (?:pulmonary|lung) disease",
    "atopic dermatitis": r"atopic (?:dermatitis|eczema)",
    "psoriatic arthritis": r"psoriatic arthritis",
    "psoriasis": r"psoriasis",
    "hidradenitis suppurativa": r"hidradenitis",
    "chronic spontaneous urticaria": r"csu|chronic (?:spontaneous|idiopathic) urticaria|idiopathic chronic urticaria",
    "allergic rhinitis": r"allergic rhin(?:itis|oconjunctivitis)|hay fever",
    "peanut allergy": r"peanut (?:allergy|hypersensitivity)",
    "rheumatoid arthritis": r"rheumatoid arthritis",
    "systemic lupus erythematosus": r"sle|systemic lupus",
    "ulcerative colitis": r"ulcerative colitis",
    "Crohn's disease": r"crohn(?: ?s)?",
    "multiple sclerosis": r"multiple sclerosis",
    "Alzheimer's disease": r"alzheimer(?: ?s)?",
    "Parkinson's disease": r"parkinson(?: ?s)?",
    "ALS": r"als|amyotrophic lateral sclerosis",
    "major depressive disorder": r"mdd|major depressi(?:ve|on)",
    "type 1 diabetes": r"t1dm?|type (?:1|i) diabetes|diabetes(?: mellitus)? type (?:1|i)",
    "type 2 diabetes": r"t2dm?|type (?:2|ii) diabetes|diabetes(?: mellitus)? type (?:2|ii)",
    "obesity": r"obesity|obese|overweight",
    "MASH": r"[mn]ash|steatohepatitis",
    "heart failure": r"heart failure|hf[pr]ef",
    "chronic kidney disease": r"ckd|chronic kidney diseases?",
    "pulmonary arterial hypertension": r"pah|pulmonary arterial hypertension",
    "idiopathic pulmonary fibrosis": r"ipf|idiopathic pulmonary fibrosis",
    "Duchenne muscular dystrophy": r"dmd|duchenne",
    "HIV": r"hiv|human immunodeficiency virus",
    "COVID-19": r"covid ?19|sars cov 2",
    "RSV": r"rsv|respiratory syncytial virus",
    "healthy volunteers": r"^healthy|healthy (?:volunteers?|subjects|participants)",
}
_PATTERNS = {name: re.compile(rf"\b(?:{pattern})\b") for name, pattern in (_CANCERS | _OTHERS).items()}
# A disease that a narrower one beside it only repeats.
BROADER = {"NSCLC": "lung cancer", "SCLC": "lung cancer", "triple-negative breast cancer": "breast cancer"}


def plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower()))


def split(text: str) -> tuple[list[str], str]:
    """The diseases that a text names, and its other words."""
    found, rest = [], plain(text)
    for name, pattern in _PATTERNS.items():
        rest, count = pattern.subn("|", rest)
        found += [name] * bool(count)
    return found, rest.replace("|", " ")


def named(condition: str) -> list[str]:
    """MeSH turns a name round: "Carcinoma, Non-Small-Cell Lung". One that the list lacks keeps its own words."""
    turned = " ".join(reversed(condition.split(",")))
    return split(turned)[0] or split(condition)[0] or [plain(turned)]


def of_trial(conditions: Iterable[str], title: str) -> list[str]:
    """The title narrows a vague condition, such as Neoplasms or Lung Cancer."""
    found = {name for condition in conditions for name in named(condition) if name}
    titled = split(title)[0]
    if found <= {SOLID_TUMOURS} and titled:
        found = set(titled)
    found |= {name for name in titled if BROADER.get(name) in found}
    return sorted(found - {BROADER.get(name) for name in found})


def is_cancer(indications: Iterable[str]) -> bool:
    words = rf"{_CANCER}|{_LEUKAEMIA}|(?:lymph|sarc|blast|gli)oma"
    return any(name in _CANCERS or re.search(words, name) for name in indications)
