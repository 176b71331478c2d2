"""Lines to speeches: the front matter, the list of participants, and who says what."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import get_args

from assay.model.parsed import Role
from assay.parsers.transcript import names
from assay.parsers.transcript.cues import Cue, Side, is_title, read_cue
from assay.parsers.transcript.lines import ADVERT, paragraphs

_LISTS = {
    "company": r"(?:company|corporate) ?(?:participants|representatives|speakers)|executives|management|presenters",
    "analysts": r"(?:conference ?call|other|external) ?partici\w+|analysts|attendees",
    "everybody": r"(?:call ?)?participants|speakers",
}
_QUESTIONS = r"(?:questions? ?-?(?:and|&)-? ?answers?|q ?& ?a)(?: ?(?:session|section|period))?"
_REMARKS = (
    r"presentation|(?:prepared|opening) remarks|management discussion section|(?:full conference call )?transcript"
    r"|full transcript - .*"
)
_HEADINGS = {
    kind: re.compile(rf"(?:{words}) ?:?", re.I)
    for kind, words in [*_LISTS.items(), ("questions", _QUESTIONS), ("remarks", _REMARKS)]
}
SPOKEN = re.compile(
    r"\bthank(?:s| you)\b|\bgood (?:morning|afternoon|evening|day)\b|\b(?:turn|hand) (?:the call|it) (?:back |over )+"
    r"|\b(?:next|first|my|your) question|\bgo ahead\b|\boperator instructions\b|\bwelcome\b|\bhello\b",
    re.I,
)
_HUNG_UP = re.compile(r"(?:now disconnect|disconnect your lines)[^.]*\.(?:.*[.!])?$|\[operator (?:closing|sign)", re.I)
_PARTING = re.compile(r"thank|have a|bye|replay|everyone", re.I)
_SENTENCE = re.compile(r"[a-z]{2,}[ ,]+[a-z]+ [a-z]+[ ,.]|[a-z][.?!]$|^\[")
_POST = re.compile(
    r"\b(?:chief|officer|president|chair\w*|director|head|analyst|research|relations|counsel|founder|[CS]?EO|C[A-Z]O"
    rf"|[ES]?VP|IR|securities|capital|partners|LLC|Inc|{names.BROKERS})\b",
    re.I,
)


@dataclass(eq=False)
class Person:
    name: str
    title: str | None = None
    side: Side | None = None
    listed: bool = False


@dataclass
class Speech:
    person: Person
    in_questions: bool
    lines: list[str] = field(default_factory=list)
    text: str = ""
    role: Role = "unknown"
    question: int | None = None
    """The index of the speech that it answers."""


@dataclass
class Script:
    front: list[str] = field(default_factory=list)
    speeches: list[Speech] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)
    """What nobody says, after the first speech."""
    people: dict[str, Person] = field(default_factory=dict)

    def person(self, cue: Cue) -> Person:
        """One for all the spellings of a name. Those who are not named cannot be told to be the same."""
        if names.UNNAMED.fullmatch(cue.name):
            return Person(cue.name, cue.title, cue.side)
        name = names.among(cue.name, self.people) or cue.name
        person = self.people.setdefault(name, Person(name))
        person.title, person.side = person.title or cue.title, person.side or cue.side
        return person


def read_script(lines: list[str], company: str) -> Script:
    cues = _within_call(_cues(lines, company), lines)
    script, in_questions, index = Script(), False, 0
    heard = script.front
    while index < len(lines):
        line, cue, kind = lines[index], cues.get(index), heading(lines[index])
        unspoken = script.asides if script.speeches else script.front
        stop = index + 1
        if kind in _LISTS:
            stop = _read_list(script, lines, cues, stop, company)
            heard = unspoken
            heard += lines[index:stop]
        elif kind:
            # A table of contents names the questions before the remarks.
            in_questions = kind == "questions" and (bool(script.speeches) or stop in cues)
            unspoken.append(line)
        elif cue and _is_followed_by_speech(lines, cues, index):
            cue, stop = _with_title(cue, lines, cues, stop)
            script.speeches.append(Speech(script.person(cue), in_questions, [cue.words] if cue.words else []))
            heard = script.speeches[-1].lines
        elif ADVERT.match(line) and _ends_speech(line, cues, index):
            heard = unspoken
            heard.append(line)
        elif cue:
            script.person(cue)
            unspoken.append(line)
        else:
            if heard and _HUNG_UP.search(heard[-1]) and index > max(cues, default=0) and not _PARTING.match(line):
                heard = unspoken
            heard.append(line)
        index = stop
    width = sorted(map(len, lines))[len(lines) * 19 // 20] if lines else 0
    for speech in script.speeches:
        speech.text = paragraphs(speech.lines, width)
    script.speeches = [speech for speech in script.speeches if speech.text]
    return script


def heading(line: str) -> str | None:
    """What the line heads, if anything: a list of participants, the `remarks` or the `questions`."""
    if len(line) > 120 or not line[:1].isupper():
        return None
    return next((kind for kind, words in _HEADINGS.items() if words.fullmatch(line)), None)


def _ends_speech(line: str, cues: dict[int, Cue], index: int) -> bool:
    """A company's own script may head a speaker's caution as its lawyers head theirs at the end."""
    return "looking" not in line.lower() or index > max(cues, default=0)


def _cues(lines: list[str], company: str) -> dict[int, Cue]:
    """A transcript keeps to one layout, so what looks like a cue in another is something said."""
    found = {index: cue for index, line in enumerate(lines) if not heading(line) and (cue := read_cue(line, company))}
    ordinary = set(re.findall(r"(?<=[a-z,] )[A-Za-z]+", "\n".join(lines)))
    counts = Counter(cue.name for cue in found.values())
    people = {
        cue.name
        for cue in found.values()
        if names.is_speaker(cue.name)
        and (
            cue.title
            or cue.side
            or counts[cue.name] > 1
            or not names.is_name(cue.name)
            or not _is_phrase(cue.name, ordinary)
        )
    }
    found = {index: cue for index, cue in found.items() if names.among(cue.name, people)}
    inline = {index: cue for index, cue in found.items() if cue.words or lines[index].endswith(":")}
    apart = {
        index: cue for index, cue in found.items() if not cue.words and not _runs_on(lines, index, counts[cue.name])
    }
    if sum(bool(cue.words) for cue in inline.values()) > sum(_is_followed_by_speech(lines, apart, n) for n in apart):
        # Some give the remarks headings, and only the questions the speaker's line.
        return inline | {n: cue for n, cue in apart.items() if cue.title or counts[cue.name] > 1}
    return apart | {n: cue for n, cue in inline.items() if cue.side or cue.name == "Operator" or counts[cue.name] > 1}


def _within_call(cues: dict[int, Cue], lines: list[str]) -> dict[int, Cue]:
    """A web page has menus and a summary above the call, and comments below it, where anything can be a name."""
    counts = Counter(cue.name for cue in cues.values())
    sure = [
        index
        for index, cue in sorted(cues.items())
        if _is_followed_by_speech(lines, cues, index)
        and (
            counts[cue.name] > 1
            or cue.name == "Operator"
            or (index and heading(lines[index - 1]) in ("remarks", "questions"))
            or SPOKEN.search(
                f"{cue.words} {lines[min(_with_title(cue, lines, cues, index + 1)[1], len(lines) - 1)]}"[:200]
            )
        )
    ]
    if not sure:
        return cues
    ends = (n for n in range(sure[-1], len(lines)) if ADVERT.match(lines[n]) or _HUNG_UP.search(lines[n]))
    end = next(ends, len(lines))
    return {index: cue for index, cue in cues.items() if sure[0] <= index <= end}


def _is_phrase(name: str, ordinary: set[str]) -> bool:
    """A subheading is made of words that the speakers use. `ordinary` has those that stand inside a sentence."""
    first, *_, last = name.split()
    return last.lower() in ordinary and (first.lower() in ordinary or first not in ordinary)


def _runs_on(lines: list[str], index: int, times: int) -> bool:
    """A name that a margin put at the start of a line, in the middle of a sentence."""
    above = lines[index - 1] if index else ""
    is_cut = bool(re.search(r"(?:,| (?:and|to|from|with|of|by|is|are|our|Dr\.))$", above)) and len(above) > 50
    return lines[index].endswith((",", ";")) or (is_cut and (times == 1 or "," in lines[index]))


def _is_followed_by_speech(lines: list[str], cues: dict[int, Cue], index: int) -> bool:
    cue, stop = _with_title(cues[index], lines, cues, index + 1)
    return bool(cue.words) or (stop < len(lines) and stop not in cues and not heading(lines[stop]))


def _with_title(cue: Cue, lines: list[str], cues: dict[int, Cue], index: int) -> tuple[Cue, int]:
    """Some print the speaker's post under the name, and FactSet then a Q or an A."""
    for line in () if cue.words else lines[index : index + 3]:
        words, mark = re.sub(r"(?:^| )[QA]$", "", line), line[-1]
        # A firm can look like a name, and so like the next cue.
        is_post = _POST.search(words) and not (index in cues and names.is_name(cues[index].name) and cues[index].title)
        is_firm = index + 1 not in cues and (index not in cues or (not cue.title and _is_firm(index, cues)))
        is_own = cue.name != "Operator" and is_title(words) and not heading(line) and (is_post or is_firm)
        if words and not (is_own and (not cue.title or is_post)):
            break
        side: Side | None = None if words == line else "analysts" if mark == "Q" else "company"
        cue = cue._replace(title=" ".join(filter(None, [cue.title, words])) or None, side=cue.side or side)
        index += 1
    return cue, index


def _is_firm(index: int, cues: dict[int, Cue]) -> bool:
    """It only ever stands under a name."""
    name = cues[index].name
    return names.is_name(name) and all(n - 1 in cues for n, cue in cues.items() if cue.name == name)


def _read_list(script: Script, lines: list[str], cues: dict[int, Cue], start: int, company: str) -> int:
    """Note who takes part. The list ends at a heading, or with the name over the first thing said."""
    side = next((side for side in get_args(Side) if side == heading(lines[start - 1])), None)
    stop = start
    while stop < len(lines) and not heading(lines[stop]) and _is_entry(lines[stop], company):
        stop += 1
    entries = {index: cue for index in range(start, stop) if (cue := _entry(lines[index], company))}
    is_cut_off = stop < len(lines) and not heading(lines[stop]) and not ADVERT.match(lines[stop])
    if entries and is_cut_off and max(entries) in cues and stop not in cues:
        stop = max(entries)
    for index, cue in entries.items():
        if index < stop and names.is_name(cue.name):
            below = lines[index + 1] if index + 1 < stop and index + 1 not in entries else None
            person = script.person(cue._replace(title=cue.title or cue.words or below, side=side))
            person.listed = True
    return stop


def _entry(line: str, company: str) -> Cue | None:
    """A list may give the post before the name."""
    post, name = [*re.split(r" (?:--?|[–—]) (?!.* [-–—]+ )", line), ""][:2]
    return (
        Cue(names.plain(name), post)
        if _POST.search(post) and names.is_name(names.plain(name)) and not read_cue(post)
        else read_cue(line, company)
    )


def _is_entry(line: str, company: str) -> bool:
    cue = read_cue(line, company)
    if cue:
        return cue.name != "Operator" and (not cue.words or is_title(cue.words))
    return (is_title(line) or not _SENTENCE.search(line)) and not (ADVERT.match(line) or SPOKEN.search(line))
