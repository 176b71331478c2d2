"""How drugs are written down: salts, doses, codes, combinations, and the words that name no drug."""

import re
import unicodedata
from functools import cache

from assay.evidence.drugs import is_generic


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_CATIONS = _set("""
    sodium disodium trisodium tetrasodium sod potassium dipotassium calcium magnesium zinc aluminum lithium ammonium
    meglumine dimeglumine tromethamine choline
""")
_SALTS = _CATIONS | _set("""
    hydrochloride dihydrochloride trihydrochloride hcl hydrobromide hbr chloride bromide iodide sulfate sulphate
    bisulfate acetate diacetate phosphate diphosphate phos maleate dimaleate malate s-malate fumarate hemifumarate
    mesylate dimesylate besylate tosylate ditosylate camsylate esylate napsylate citrate tartrate bitartrate succinate
    lactate gluconate nitrate oxalate adipate benzoate pamoate hyclate xinafoate trifenatate propionate dipropionate
    furoate valerate palmitate cypionate enanthate decanoate undecanoate aspartate saccharate acetonide etexilate
    medoxomil cilexetil axetil proxetil monohydrate dihydrate trihydrate hemihydrate sesquihydrate heptahydrate
    hydrate edisylate isethionate lactobionate stearate estolate pivalate diolamine polistirex polacrilex
    methylsulfate succ anhydrous ethanolate propanediol recombinant human synthetic microcrystalline microsize
    protein-bound
""")
# With these, the salt is the drug.
_NO_MOIETY = _CATIONS | _set("""
    ferric ferrous cupric chromic manganese silver barium gallium strontium thallous radium dimethyl monomethyl
    diroximel methyl ethyl benzyl isosorbide albumin insulin
""")
_FORMS = _set("""
    tablet tablets tab capsule capsules injection injections injectable inj infusion solution suspension cream gel
    ointment foam patch spray powder aerosol inhaler inhalation drops syringe prefilled pre-filled autoinjector pen
    vial kit oral orally iv sc sq im po intravenous subcutaneous intramuscular intravitreal intrathecal intranasal
    nasal topical ophthalmic sublingual inhaled extended-release extended delayed immediate release er xr sr xl odt
    hfa pf tm r dose doses dosing dosage low lower high higher medium mid intermediate single multiple ascending
    escalation expansion fixed daily weekly monthly once twice qd bid tid qw monotherapy treatment regimen schedule
    formulation level arm cohort part group phase period stage active experimental investigational blinded unblinded
    open-label open label eu-approved us-licensed administration administered for of in the at a an
""")
_NO_DRUG = re.compile(
    r"(?:therap|inhibitor|agonist|blocker|antibod|steroid|biotic|medica|medicine|vaccin|extract|allergen|supplement)"
    r"|\b(?:anti|standard|soc|care|usual|choice|control|comparator|reference|test|study|drugs?|products?|agents?|"
    r"rescue|background|supportive|saline|water|buffer|diluent|adjuvant|blood|biopsy|surgery|radiation|diet|food|"
    r"milk|formula|cells?|no|non|none|other|combination|platinum|doublet|taxanes?|statins?|insulin|chemo|observation|"
    r"intervention|biosimilar|generic|brand|name|responders?|prophylaxis|lymphodepletion|conditioning|challenge)\b",
    re.I,
)
# The FDA lists these as ingredients. In a trial they carry a drug, or stand in for one.
CARRIERS = _set("sodiumchloride dextrose water sterilewater alcohol mannitol glycerin calcium zinc")
_PLACEBO = r"(?:placebos?|vehicle|sham|dummy)"
_MATCHED = re.compile(
    rf"{_PLACEBO}\W{{1,3}}(?:\w+ )?(?:for|to|of|match\w*)\b.*|{_PLACEBO} ?\(.*|/ ?{_PLACEBO}\b|\bw(?:ithout|/o) .*",
    re.I,
)
_DOSE = re.compile(
    r"(?<![\w-])\d[\d.,]{0,9}(?: ?(?:-|to|/) ?\d[\d.,]{0,9})? ?(?:(?:[mμnu]?g|mcg|ml|iu|su|u|units?|mci|mbq|gbq|vg)\b|%)"
    r"(?: ?/ ?[\d.]{0,5} ?(?:kg|m2|ml|day|d|iu|dose|h|hr|week)\b){0,3}|\bq\d{1,2}[wdhm]\b",
    re.I,
)
_TOGETHER = re.compile(r"[+;&]|\b(?:plus|and|or|with|then|followed by|versus|vs)\b", re.I)
_TARGETS = (
    "CD|IL|HER|PD|COVID|NCT|CCR|CXCR|CCL|CLDN|FGFR?|HPV|PCV|PPSV|HLA|AUC|DAY|WEEK|DOSE|ARM|PART|PEG|ISA|TC|GA|LU|MF|AS"
)
_CODE = re.compile(
    rf"(?!(?i:{_TARGETS})[- ]?\d{{1,3}}\b|NCT|[A-Z]\d{{2,3}}[A-Z]$|[A-Z]-\d{{1,3}}$|[A-Z]\d\d$|V600)"
    r"(?:[A-Za-z]{1,7}-?\d{2}|[A-Z]{2,5} \d{2}|[A-Z]{1,5}-[A-Za-z]{1,4}-?\d{2})[A-Za-z\d]{0,9}(?:-\d{1,5}[A-Z]?)?"
)
_NEWER_STEMS = re.compile(
    r"[a-z]{3,20}(?:mig|fusp|tib|gene|turev|rubicin|mustine|adenant|pitant|piprant|"
    r"fexor|fibranor|oxetan|anserin|piprazole|aptan|lukast|afil|triptan|setron|parin|prost|fungin|penem|bactam|cycline|olol|pril|formin|glitazone|plam|plase|leukin|poetin|grastim|relix|relin|corilant|rexton|vint)"
)
_ENGLISH = re.compile(r"\w*(?:peptide|nucleotide|clone)|(?:trans|onco)gene")
# The second word of a conjugate, a gene or cell therapy, or a glycoform.
SECOND_WORD = re.compile(
    r"\w+(?:tecan|dotin|tansine|micin|sirine|mazine|vec|leucel|temcel|xetan|tox|imide|fenamide)|alfa|beta|pegol|autogene"
)

_ASIDE = re.compile(r"(?<=insulin) recombinant| (?:purified|semisynthetic)\b|(?<=\w) (?:fumaric|succinic|citric) acid$")
_ISOTOPE = re.compile(r"(.*?),? ?\b(tc|lu|ga|cu|in|ra|f|i|y)[- ]?(\d{2,3}m?)\b(.*)")


@cache
def plain(text: str) -> str:
    """Without marks, doses and odd characters."""
    text = unicodedata.normalize("NFKC", re.sub(r"[®™©*•†]|\((?:R|TM)\)", " ", text))
    return " ".join(_DOSE.sub(" ", text.replace("_", " ").replace("‐", "-").replace("–", "-")).split())


def unbracketed(text: str) -> str:
    return re.sub(r" ?(?:\([^()]*\)|\[[^][]*\])", "", text)


def is_code(word: str) -> bool:
    return bool(_CODE.fullmatch(word))


@cache
def has_stem(word: str) -> bool:
    """Whether it ends as nonproprietary names do."""
    word = word.lower()
    return word.isalpha() and (is_generic(word) or bool(_NEWER_STEMS.fullmatch(word))) and not _ENGLISH.fullmatch(word)


def is_filler(word: str) -> bool:
    """A salt, a form, a route, or a word of a schedule."""
    word = word.lower()
    return word in _FORMS or word in _SALTS or len(word) == 1 or word.isdigit()


def names_no_drug(text: str) -> bool:
    """Whether it speaks of a class, of usual care, of a procedure or of food."""
    return bool(_NO_DRUG.search(text))


def _isotope_last(match: re.Match[str]) -> str:
    """The books put it anywhere: LUTETIUM LU 177 DOTATATE is LUTETIUM DOTATATE LU-177."""
    return f"{match[1]}{match[4].removesuffix(' kit')} {match[2]}-{match[3]}"


@cache
def moiety(ingredient: str) -> str:
    """An active ingredient without its salt, or the four letters that tell biologics' makers apart."""
    text = " ".join(_ASIDE.sub("", unbracketed(plain(ingredient).lower())).split())
    text = re.sub(r"^(?:ado|fam)-|(?:(?<=[a-z]{4})|(?<=-\d[ab]))-(?!alfa|beta|free|acid)[a-z]{4}(?= |$)", "", text)
    text = _ISOTOPE.sub(_isotope_last, text)
    said = text.replace(" alpha", " alfa").strip(" ,.").split()
    while said[1:] and (said[-1] in _SALTS or (said[-1] in _FORMS and said[-1] not in ("a", "r"))):
        if said[-1] in _SALTS and said[-2] in _NO_MOIETY and not said[2:]:
            break
        said.pop()
        said[-1] = said[-1].rstrip(",")
    return " ".join(said)


def given(text: str) -> list[str]:
    """The parts of a combination, without any placebo: "Placebo for X" gives no X."""
    parts = _TOGETHER.split(_MATCHED.sub(lambda m: "" if m[0][0] in "/wW" else "placebo", plain(text)))
    return [part.strip() for part in parts if part.strip() and not re.search(_PLACEBO, part, re.I)]


def tokens(text: str) -> list[str]:
    """Its words. A code that is written with a space is one."""
    return re.findall(r"\b[A-Z]{2,5} \d{2,8}(?:-\d{2,5}|(?<=\d{3})[A-Za-z]?)\b|[^\W_]+(?:-[^\W_]+)*", text)
