"""The one spelling of each target and mechanism, and what Assay knows of a drug without a document."""

import re
import tomllib
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from assay.evidence.drugs import spelling

_SPELLED_OUT = str.maketrans({"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta"})
_INTERLEUKIN = re.compile(r"il([1-9]\d?)(r(?:eceptor)?)?(alpha|beta|a)?")
_CHAINS = {"alpha": "α", "beta": "β"}
# What a drug is says more than what it does: an ADC may carry an inhibitor.
_MODALITIES = ("CAR-T", "ADC", "radioligand", "silencer", "degrader")
_EFFECTS = frozenset(["inhibitor", "agonist", "modulator", "stabilizer", "inverse agonist"])


class Target(NamedTuple):
    name: str
    kind: str
    """The table of targets.toml that lists it, or `unlisted`."""


class Mechanism(NamedTuple):
    target: str
    action: str

    def __str__(self) -> str:
        return f"{self.target} {self.action}"


@cache
def _data(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / name).read_text("utf-8"))


def _plain(name: str) -> str:
    return spelling(name).translate(_SPELLED_OUT).replace("interleukin", "il")


@cache
def _targets() -> dict[str, Target]:
    targets: dict[str, Target] = {}
    # Listed names come last, so that they prevail over the receptors that are made up here.
    for name, others in _data("targets.toml")["ligands"].items():
        receptors = (_plain(each) + ending for each in (name, *others) for ending in ("r", "receptor"))
        targets |= dict.fromkeys(receptors, Target(f"{name}R", "blocked"))
    for kind, listed in _data("targets.toml").items():
        targets |= {_plain(each): Target(name, kind) for name, others in listed.items() for each in (name, *others)}
    return targets


@cache
def _openings() -> frozenset[str]:
    return frozenset(name[:n] for name in _targets() for n in range(1, len(name) + 1))


def opens_target(words: str) -> bool:
    plain = _plain(words)
    return plain in _openings() or "interleukin".startswith(plain) or bool(_INTERLEUKIN.fullmatch(plain))


def target_named(name: str) -> Target | None:
    plain = _plain(name)
    if plain not in _targets() and (interleukin := _INTERLEUKIN.fullmatch(plain)):
        number, receptor, chain = interleukin.groups()
        return Target(f"IL-{number}{'R' if receptor else _CHAINS.get(chain, '')}", "blocked" if receptor else "ligands")
    return _targets().get(plain)


def mechanism_of(targets: Collection[Target], words: Collection[str]) -> Mechanism | None:
    """What targets and words such as `antibody` and `agonist` add up to. None if they contradict or leave a gap."""
    if "receptor" in words:
        targets = [(each.kind == "ligands" and target_named(f"{each.name} receptor")) or each for each in targets]
    names = {target.name for target in targets} | ({"CD3"} if "engager" in words else set())
    kinds = {target.kind for target in targets}
    target = " x ".join(sorted(names, key=lambda name: (name == "CD3", name.lower())))
    effects = _EFFECTS.intersection(words)
    is_multiple = "bispecific" in words or "engager" in words
    # PD-1/PD-L1 is a class of drugs.
    if not names or {"PD-1", "PD-L1"} <= names or (len(names) == 1 and (is_multiple or "dual" in words)):
        return None
    if modality := next((modality for modality in _MODALITIES if modality in words), None):
        return Mechanism(target, modality)
    if is_multiple or ("antibody" in words and len(names) > 1):
        return Mechanism(target, "bispecific")
    if not effects and "antibody" in words:
        if kinds & {"antigens", "unlisted"}:
            return Mechanism(target, "antibody")
        effects = frozenset(["inhibitor"])
    if len(effects) != 1:
        return None
    [effect] = effects
    return Mechanism(target, "antagonist" if effect == "inhibitor" and kinds == {"receptors"} else effect)


def as_mechanism(text: str) -> Mechanism:
    return Mechanism(*re.split(r" (?=(?:inverse )?\S+$)", text, maxsplit=1))


@cache
def _listed(table: str) -> dict[str, Mechanism]:
    listed = _data("known.toml")[table]
    return {spelling(drug): as_mechanism(mechanism) for mechanism, drugs in listed.items() for drug in drugs.split(",")}


def listed_mechanism(drug: str) -> Mechanism | None:
    return _listed("marketed").get(spelling(drug)) or _listed("candidates").get(spelling(drug))


def stem_mechanism(drug: str) -> Mechanism | None:
    stems = _data("known.toml")["stems"].items()
    name = drug.lower()
    named = (mechanism for stem, mechanism in stems if name.endswith(stem) and len(name) > len(stem) + 1)
    return next(map(as_mechanism, named), None) if name.isalpha() else None


@cache
def _backbone() -> frozenset[str]:
    return frozenset(map(spelling, _data("known.toml")["backbone"].split()))


def is_backbone(drug: str) -> bool:
    return any(spelling(word) in _backbone() for word in drug.split())


def is_marketed(drug: str) -> bool:
    return spelling(drug) in _listed("marketed")


def is_anothers_code(name: str, sponsor: str) -> bool:
    """Whether a name such as BMS-986207 is from a house that is not the sponsor's."""
    code = re.match(r"([A-Z]+)[- ]?\d{3}", name)
    house = code and _data("known.toml")["houses"].get(code[1])
    return bool(house and not re.search(house, sponsor, re.I))
