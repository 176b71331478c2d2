"""A sentence as a string of letters, one for each word or phrase, so that its grammar can be a regular expression.

N a drug's name     T a target       U a symbol that may be one   H what a drug is or does   a anti
f harmless filler   o of, targeting  t that, designed to          d a, an, the               p our
i is                & and            / between targets            g a salt or dosage form    s ends a phrase
m changes what the words before it mean                           w any other word           , ( ) themselves
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from assay.evidence.drugs import is_code, is_generic, spelling
from assay.signals.programs.vocabulary import Target, opens_target, target_named

_PHRASES = {
    ("H", "inhibitor"): "inhibitor, antagonist, antagonistic, blocker, blocking, inhibiting, neutralizing, tki",
    ("H", "agonist"): "agonist, agonistic, activator, stimulator, analog, analogue, co-agonist",
    ("H", "inverse agonist"): "inverse agonist",
    ("H", "modulator"): "modulator, potentiator, corrector",
    ("H", "stabilizer"): "stabilizer, stabiliser",
    ("H", "degrader"): "degrader, protac",
    ("H", "antibody"): "antibody, mab, nanobody",
    ("H", "bispecific"): "bispecific, trispecific, bsab, bifunctional antibody, dart",
    ("H", "engager"): "t-cell engager, t-cell engaging, bite, tce",
    ("H", "ADC"): "adc, antibody-drug conjugate, antibody and topoisomerase inhibitor conjugate, "
    "antibody and microtubule inhibitor conjugate",
    ("H", "CAR-T"): "car-t, chimeric antigen receptor t, chimeric antigen receptor (car) t, "
    "genetically modified autologous t cell immunotherapy",
    ("H", "radioligand"): "radioligand, radioconjugate, radiopharmaceutical, radiolabeled, radiolabelled",
    ("H", "silencer"): "silencer, sirna, rnai, small interfering rna, antisense",
    ("f", "receptor"): "receptor, receptors",
    ("f", "dual"): "dual, triple",
    (
        "f",
        "",
    ): "kinase, tyrosine, enzyme, protein, monoclonal, humanized, humanised, human, fully, "
    "chimeric, recombinant, selective, specific, directed, targeted, small molecule, molecule, allosteric, covalent, "
    "irreversible, reversible, partial, cytolytic, depleting, checkpoint, immune, cell, autologous, allogeneic, oral, "
    "igg, igg1, igg2, igg4, kappa, peptide, oligonucleotide, therapeutic, inflammasome, both, positive allosteric",
    ("a", "antibody"): "anti",
    ("o", ""): "of, against, targeting, targets, target, binds, binds to, bind, binding to, directed at, specific for",
    ("o", "inhibitor"): "inhibits, inhibit, blocks, block, neutralizes",
    ("t", ""): "that, which, designed to, selectively, specifically, potently, simultaneously",
    ("d", ""): "a, an, the, its",
    ("p", ""): "our, the company's",
    ("i", ""): "is",
    ("&", ""): "and",
    ("/", ""): "x",
    ("g", ""): "tablet, tablets, capsule, capsules, injection, cream, treatment, sodium, calcium, potassium, acetate, "
    "hydrochloride, mesylate, citrate, maleate, fumarate, phosphate, sulfate, tartrate, pegol, alfa",
    ("m", ""): "positive, negative, expressing, mutant, mutated, mutation, resistant, refractory, naive, naïve, based, "
    "experienced, induced, mediated, driven, dependent, sparing, like, production, release, expression, secretion, "
    "combination, fused, fusion, linked, conjugated, conjugate, ligand, binding protein, test, assay, level, levels, "
    "non, payload, failure, pathway, associated, enabled, interaction, axis",
    ("s", ""): "with, without, in, for, to, from, by, on, at, as, or, plus, versus, vs, than, not, no, but, after, "
    "before, when, while, if, who, has, have, had, was, were, are, be, will, may, can, we, it, this, there, other, "
    "another, such, including, e.g., i.e., either, combined, combining, containing, comprising, following, prior",
    ("w", ""): "first-in-class, best-in-class, off-the-shelf, wholly owned",
}
_LEXICON = {spelling(phrase): meaning for meaning, listed in _PHRASES.items() for phrase in listed.split(", ")}
_OPENINGS = {phrase[:n] for phrase in _LEXICON for n in range(1, len(phrase) + 1)}
_MARKS = {",": ",", "(": "(", ")": ")", "/": "/", "×": "/", "&": "&"}
# The x of BCMAxCD3 is a word of its own. Hyphens, quotes and trade marks are none.
_ATOM = re.compile(r"[A-Z\d]+(?=x[A-Z])|(?<=[A-Z\d])x(?=[A-Z]{2}|[A-Z]\d)|[^\W_]+(?:\.\d+\w*|['’]s)?|[,()/×&+;:.•]")
_SYMBOL = re.compile(r"[A-Z][A-Za-z]?[A-Z]{1,4}(?:[- ]?\d[A-Za-z\d.]{0,4})?[α-ω]?")
_NO_TARGET = re.compile(
    r"IV|SC|PO|QD|BID|CNS|FDA|EMA|US|EU|IND|NDA|BLA|DNA|RNA|NK|SMDC|AAV\d?|LNP|NCE|II|III|TM|DXd|MMAE|NSCLC|SCLC|AML"
    r"|HIV|HBV|HCV|RSV|CMV|COVID.*|SARS|ADA|Q\dW|NOVEL|ORAL|NEW"
    # Labels say of every drug what it does to these, which is not how it works.
    r"|CYP(?!1[17]|46).*|BCRP|OAT.*|OCT.*|MATE.*|UGT.*"
)
# Codes with letters among their digits, newer stems, and a biologic with its suffix.
_OTHER_NAME = re.compile(
    r"[A-Z]{2,5}-?\d{3,5}[A-Z]{1,2}\d{0,4}|(?i:[a-z]{3,}(?:mig|[cdlnrstx]ib|prazan|melagon|xaplin|trigine|terone|bep|fusp"
    r"|fermin|adenant|metirom|fexor|fibranor|orexton|golix|mab-(?!like|free)[a-z]{4}))"
)
_SECOND_WORD = re.compile(r"[a-z]+(?:dotin|tecan|tansine|sirine|mazine|micin|cel|vec)")
_ENGLISH = {"met", "Met", "kit", "Kit", "April", "ace"}
_WORD = re.compile(r"\b(?:[A-Za-z]{1,5}[- ]?\d{3}\w*|[A-Za-z]{7,}(?=(?P<next>[- ][a-z]+(?<=in|an|ne|el|ec)\b)?))")
_LONGEST_PHRASE, _REMEMBERED = 9, 50_000


class Token(NamedTuple):
    letter: str
    start: int
    stop: int
    meaning: str | Target = ""


def tokens(text: str) -> list[Token]:
    atoms = list(_ATOM.finditer(text))
    found: list[Token] = []
    for index, atom in enumerate(atoms):
        if found and atom.start() < found[-1].stop:
            continue
        if not atom[0][0].isalnum():
            found.append(Token(_MARKS.get(atom[0], "s"), *atom.span()))
        else:
            found.append(next(_readings(text, atoms[index : index + _LONGEST_PHRASE])))
    return found


def _readings(text: str, atoms: list[re.Match[str]]) -> Iterator[Token]:
    """What the words from the first atom on may be, the likeliest first."""
    start = atoms[0].start()
    spans = [text[start : atom.end()] for atom in atoms if atom[0][0].isalnum() or atom[0] == ")"]
    for words in reversed(list(takewhile(_may_go_on, spans))):
        if words.count("(") != words.count(")") or "," in words:
            continue
        if meaning := _LEXICON.get(spelling(words)):
            yield Token(meaning[0], start, start + len(words), meaning[1])
        elif (target := target_named(words)) and words not in _ENGLISH:
            yield Token("T", start, start + len(words), target)
    for words in reversed(spans[:3]):
        if is_name(words):
            yield Token("N", start, start + len(words))
        elif _SYMBOL.fullmatch(words) and not _NO_TARGET.fullmatch(words):
            yield Token("U", start, start + len(words), Target(re.sub("[- ]", "", words), "unlisted"))
    yield Token("w", *atoms[0].span())


@lru_cache(maxsize=_REMEMBERED)
def _may_go_on(words: str) -> bool:
    return spelling(words) in _OPENINGS or opens_target(words)


def names_in(text: str) -> Iterator[Token]:
    """The drugs' names alone, which is quicker."""
    stop = 0
    for word in _WORD.finditer(text):
        named = (name for name in (word[0] + (word["next"] or ""), word[0]) if is_name(name) and not target_named(name))
        if word.start() >= stop and (name := next(named, None)):
            stop = word.start() + len(name)
            yield Token("N", word.start(), stop)


@lru_cache(maxsize=_REMEMBERED)
def is_name(words: str) -> bool:
    """A code, or a nonproprietary name, which for a conjugate or a cell therapy has two words."""
    first, _, second = words.lower().partition(" ")
    if second and first.endswith(("mab", "gene")):
        return bool(_SECOND_WORD.fullmatch(second))
    is_target = re.match(r"(?:CD|GPR|HSP|MAGE)\d", words)
    return not is_target and (is_code(words) or is_generic(words) or bool(_OTHER_NAME.fullmatch(words)))
