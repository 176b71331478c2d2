"""How the names of firms are written: what in a name identifies the firm, and what any firm might add."""

import re
import unicodedata
from functools import cache

from assay.model.identifiers import short_name

Words = tuple[str, ...]


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# KGaA is left out on purpose: it is all that tells the two Mercks apart.
_LEGAL = _set("""
    inc incorporated incorporation corp corporation co company companies cos ltd limited plc llc lp llp nv bv cv sa
    sas sarl sl slu sau srl spa ag se ab as asa aps oy oyj kk gmbh kg pty pte pvt private ulc dac uc unlimited sro
    ltda lda the and
""")
# Drugs@FDA and the Orange Book cut a name to twenty letters.
_SPELLINGS = {
    "pharma": "pharm pharms pharmaceutical pharmaceuticals pharmaceutica",
    "biopharma": "biopharm biopharms biopharmaceutical biopharmaceuticals",
    "therapeutics": "therap theraps therapeutic thera tx",
    "laboratories": "lab labs laboratory",
    "healthcare": "hlthcare hlthcr",
    "health": "hlth",
    "international": "intl",
    "industries": "inds",
    "biosciences": "bioscience biosci",
    "sciences": "science sci scis",
    "biotech": "biotechnology biotechnologies",
    "technologies": "technology tech",
    "medical": "medcl",
    "medicines": "medicine",
    "products": "prods",
    "research": "res",
    "development": "dev",
    "consumer": "cons",
    "holdings": "holding hldgs",
    "manufacturing": "mfg",
}
_SPELT = {short: word for word, shorts in _SPELLINGS.items() for short in shorts.split()}
_LIFE_SCIENCE = _set("""
    pharma biopharma therapeutics biotherapeutics immunotherapeutics biosciences bio biotech biologics biologicals
    biomedical medicines oncology vaccines laboratories sciences lifesciences life medical healthcare health genetics
    diagnostics generics neuroscience neurosciences therapies
""")
_TRADE = _LIFE_SCIENCE | _set("""
    research development rd r d clinical products consumer industries technologies manufacturing sales branded
    specialty innovation discovery services
""")
# What a firm adds to its own name for a branch or a holding company.
_BRANCH = _set("""
    holdings group international global worldwide operations operating us usa america americas north europe eu uk gb
    ireland germany deutschland france belgium netherlands switzerland schweiz suisse austria spain espana iberia
    italy italia sweden denmark norway finland nordic poland israel canada mexico brasil brazil australia japan korea
    china hong kong hk taiwan singapore india asia pacific shanghai beijing suzhou hangzhou guangzhou bermuda cayman
    pr
""")
# Words that unrelated firms choose alike. One of them alone identifies nobody.
_COMMON = _set("""
    united american national general standard universal advanced applied allied associated premier prime first new
    modern central western eastern southern northern atlantic continental coastal liberty freedom heritage legacy
    pioneer frontier summit pinnacle apex zenith vertex meridian horizon spectrum catalyst genesis synergy fusion
    nexus matrix vector quantum alpha beta gamma delta sigma omega nova aurora phoenix apollo atlas titan orion
    mercury neptune jupiter saturn polaris eagle falcon condor tiger crown regal royal empire century millennium
    alliance union mutual unity harmony concord encore vista cardinal sterling diamond emerald silver golden cedar
    cypress laurel sequoia magnolia harbor harbour beacon anchor compass keystone cornerstone gateway bridge target
    domain precision vision insight impact power energy dynamic active vital natural nature organic cellular molecular
    genetic immune allergy cancer cardiac neuro vascular surgical dental pacific rising sunshine rainbow carlisle
    marathon paragon vanguard sentinel guardian patriot reliance reliant progressive superior supreme ultra elite
    select unique quality choice rhythm journey odyssey voyager ascend ascent aspire inspire momentum velocity
    evolution revolution arbor acacia aspen cambridge oxford boston chelsea madison lincoln hudson newport princeton
    salem washington columbia
""")
_INSTITUTION = re.compile(
    r"\b(?:univ|h[oô]s?pita|ospedal|klinik|college|school|foundation|fondation|fundaci|stiftung|ministry|academ|"
    r"society|council|endowment|(?:medical|cancer|health) cent|health system|clinic\b)|, ?(?:m\.?d|ph\.?d)\b|^prof\b",
    re.I,
)
_PARENT = re.compile(
    r"\b(?:subsidiary|sub|division|div|affiliate|unit|member|part|business|company) of (?P<of>.+)"
    r"|\b(?:acquired by|owned by|merged (?:with|into)|div|sub)\.? (?P<by>.+)"
    r"|[,(-] ?an? (?P<a>.+?) (?:group )?(?:company|subsidiary|affiliate|business)\b",
    re.I,
)
_BIOLOGICAL = re.compile(r"bio|gen(?:e|ic|x|$)|pharm|thera|onco|cyte|vax|immun|neuro|medi[cx]|mab|rx$")
_WITH_LEGAL_FORM = re.compile(
    r"[^\t|]{3,90}?,? (?:Inc(?:orporated)?|Corp(?:oration)?|Co(?:mpany)?|Limited|Ltd|L\.?L\.?C|L\.?P|GmbH|AG|AB|A/S|ApS|"
    r"[BN]\.?V|S\.?A\.?S?|S\.?r\.?l|S\.?p\.?A|K\.?K|plc|ULC)\b\.?",
    re.I,
)


@cache
def words(name: str) -> Words:
    """A name in one spelling, without its legal form or what stands in brackets."""
    bare = re.sub(r"\([^()]*\)?|\bA[/ ]S$", " ", short_name(re.sub(r"\.(?=Common|Ordinary)", ". ", name)))
    bare = re.sub(r"(?<=[a-z]{4})TX\b", " tx", bare)
    letters = unicodedata.normalize("NFKD", bare.casefold()).encode("ascii", "ignore").decode()
    found = [_SPELT.get(word, word) for word in re.findall(r"[a-z0-9]+", re.sub(r"\.(?=\w\b)|'", "", letters))]
    # A firm can be called AB Science.
    return tuple(word for place, word in enumerate(found) if word not in _LEGAL or (place == 0 and word != "the"))


def is_generic(added: Words) -> bool:
    return all(word in _TRADE or word in _BRANCH for word in added)


def core(name: Words) -> Words:
    """Without the trade and the region that end it."""
    return core(name[:-1]) if name[1:] and is_generic(name[-1:]) else name


def trade(name: Words) -> Words:
    return tuple(word for word in name[len(core(name)) :] if word not in _BRANCH)


def is_common(name: Words) -> bool:
    return all(word in _COMMON or is_generic((word,)) for word in name)


def is_distinctive(name: Words) -> bool:
    """Whether two firms are unlikely to have chosen it."""
    return len("".join(name)) >= 5 and not is_common(name)


def sounds_biological(name: Words) -> bool:
    return any(word in _LIFE_SCIENCE or _BIOLOGICAL.search(word) for word in name)


def is_institution(name: str) -> bool:
    """A university, a hospital, a charity or a person."""
    return bool(_INSTITUTION.search(name))


def is_clipped(name: str) -> bool:
    """The FDA's BARR is what is left of a longer name, and need not be the company called Barr."""
    return name.isupper() and not _WITH_LEGAL_FORM.match(name)


def stated_parent(name: str) -> tuple[str, str] | None:
    """The X and the Y of "X, a Y Company" and of "X is now a subsidiary of Y"."""
    if not (match := _PARENT.search(name)):
        return None
    child = re.split(r",|\b(?:an?|is)\b", name[: match.start()], flags=re.I)[0]
    return child, (match["of"] or match["by"] or match["a"]).rstrip(") ")


def subsidiaries(exhibit: str) -> set[str]:
    """The firms in an Exhibit 21: each line's start, as far as a legal form. The jurisdiction follows it."""
    return {match[0] for line in exhibit.splitlines() if (match := _WITH_LEGAL_FORM.match(line.strip(" \t|•*-")))}
