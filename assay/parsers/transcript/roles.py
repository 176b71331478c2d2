"""Who is on which side of a call, where the questions begin, and which of them each speech answers."""

import re
from itertools import product

from assay.model.parsed import Role
from assay.parsers.transcript import names
from assay.parsers.transcript.speeches import Person, Speech

_HOST = re.compile(r"investor (?:relations|communications)|\bIRO?\b|corporate communications", re.I)
# The first that fits a title decides. A bank's own officers name a broker too, and analysts are often vice presidents.
_TITLES: list[tuple[Role, re.Pattern[str]]] = [
    ("host", _HOST),
    ("analyst", re.compile(r"analyst|research (?:division|associate)|equity research", re.I)),
    (
        "executive",
        re.compile(r"\b(?:chief|C[A-Z]{1,2}O|chair\w*|founder|(?<!vice )president|counsel|treasurer)\b", re.I),
    ),
    ("analyst", re.compile(rf"\b(?:{names.BROKERS}|securities|capital markets)\b", re.I)),
    ("executive", re.compile(r"\b(?:[ES]VP|executive|officer|controller)\b", re.I)),
]
_CALLS_ON = re.compile(
    r"\b(?:questions?|caller|follow-up)\b[^.?]{0,40}\b(?:from|line of|is with)\b|\bline of\b"
    r"|\bline is (?:now )?(?:open|live)"
    r"|\b(?:go|move|hear)(?: \w+){0,2} (?:to|from) (?-i:[A-Z])[^.?]{3,40} (?:with|at|of|from) "
    r"|\bnext,? (?:up|we have)\b",
    re.I,
)
_NEXT_QUESTION = re.compile(r"\b(?:first|next|last|final) (?:question|caller)|\bquestion (?:comes |is )?from\b", re.I)
_NEW_QUESTION = re.compile(
    r"\b(?:next|another|final|last) (?:\w+ )?question (?:comes|is|will \w+) (?:coming )?from|\bsubmitted\b", re.I
)
_CLOSES = re.compile(
    r"no (?:further|more|other) questions|(?:concludes?|end of) (?:the|our|today's) (?:q|call|conf)"
    r"|(?:closing|concluding|final) (?:remarks|comments|words)|(?:for|to) (?:the |a )?(?:close"
    r"|wrap[ -]up)(?: us out| the call)?[.?]",
    re.I,
)
_SIGNS_OFF = re.compile(
    r"[^?]{0,80}?\b(?:in closing|(?:let me|to) (?:just )?(?:close|wrap up)(?:,| by| the call| with)"
    r"|(?:thanks?|appreciate)[^.]{0,30} (?:for joining|your participation|participating))",
    re.I,
)
_STANDS_IN = re.compile(r"\b(?:on|in|calling|dialing in) for [A-Z]|(?i:for taking (?:my|our|the) question)")
_CAUTIONS = re.compile(r"forward[- ]looking", re.I)
# Sentences that run the call, and say nothing of the business.
_COURTESY = re.compile(
    r"\b(?:thanks?|appreciate|congrat\w+|helpful|got it|welcome|good (?:morning|afternoon|evening|question)"
    r"|great question|next (?:question|caller|one)|last question|operator|go ahead|(?:go|over|back"
    r"|it|that) to (?-i:[A-Z])"
    r"|(?:want|like) to (?:take|add|start|comment|answer|address|handle)|why don.t you|(?:can|could|would|will) you"
    r"|(?:ask|let|have) (?-i:[A-Z])|anything (?:else|to add)|time for|hear (?:me|us|you)|on mute)",
    re.I,
)
_DECLINES = re.compile(r"\bnot\b|n.t (?!you)|\bbut\b")
_SENTENCES = re.compile(r"(?<=[.?!])\s+")
_LONGEST_COURTESY, _FEWEST_WORDS, _HOST_ANSWER = 22, 4, 45
_LAST_TURNS = 4
_COMPANY = ("executive", "host")


def assign(speeches: list[Speech]) -> None:
    """Give each speech its role, its part and its question."""
    roles = {speech.person: _stated(speech.person) for speech in speeches}
    for rules in ((_called_on, _prepared), (_by_manner,)):
        for (index, speech), rule in product(enumerate(speeches), rules):
            if roles[speech.person] == "unknown":
                roles[speech.person] = rule(speeches, index, roles)
    for speech in speeches:
        speech.role = roles[speech.person]
    executives = {speech.person for speech in speeches if speech.role == "executive"}
    hosts = {person for person in executives if _hosts(person, speeches)}
    for speech in speeches:
        speech.role = "host" if speech.person in hosts else speech.role
    for speech in speeches[_first_question(speeches) :]:
        speech.in_questions = True
    _pair(speeches)


def _stated(person: Person) -> Role:
    if person.name == "Operator":
        return "operator"
    if person.side == "company":
        return (
            "host"
            if _HOST.search(person.title or "") and not re.search("CFO|Financial", person.title or "")
            else "executive"
        )
    if person.side == "analysts":
        return "analyst"
    if names.UNNAMED.fullmatch(person.name) and re.search("Company|Corporate|Executive", person.name):
        return "executive"
    words = f"{person.title or ''} {person.name if names.UNNAMED.fullmatch(person.name) else ''}"
    return next((role for role, title in _TITLES if title.search(words)), "unknown")


def _called_on(speeches: list[Speech], index: int, roles: dict[Person, Role]) -> Role:
    """Whoever speaks when a question is called for: the analyst who was named, or a colleague."""
    if not index:
        return "unknown"
    before, speech = speeches[index - 1], speeches[index]
    call = before.text[-250:]
    if roles[before.person] == "operator":
        is_called = _CALLS_ON.search(call) and not _CLOSES.search(call) and not _is_welcome(speeches, index - 1)
    else:
        is_called = _NEXT_QUESTION.search(call) and _CALLS_ON.search(call) and speech.person.name.split()[-1] in call
    is_handed_over = roles[before.person] != "operator" and not _NEXT_QUESTION.search(call)
    return "analyst" if is_called or (not is_handed_over and _STANDS_IN.search(speech.text[:150])) else "unknown"


def _is_welcome(speeches: list[Speech], index: int) -> bool:
    return not (index or speeches[0].in_questions or _NEXT_QUESTION.search(speeches[0].text))


def _prepared(speeches: list[Speech], index: int, roles: dict[Person, Role]) -> Role:
    """Only the company speaks between an operator's welcome and the first question."""
    so_far = speeches[: index + 1]
    is_early = not any(speech.in_questions or roles[speech.person] == "analyst" for speech in so_far)
    is_results_call = roles[speeches[0].person] in ("operator", "host") or _CAUTIONS.search(speeches[0].text)
    return "executive" if is_early and is_results_call else "unknown"


def _by_manner(speeches: list[Speech], index: int, roles: dict[Person, Role]) -> Role:
    """Analysts ask, and the company answers."""
    person = speeches[index].person
    own = [speech.text for speech in speeches if speech.person is person]
    if any(_NEXT_QUESTION.search(text) and len(text) < 300 for text in own) and len(own) > 2:
        return "executive"
    words = " ".join(own).lower()
    you, we = (len(re.findall(rf"\b(?:{pronouns})\b", words)) for pronouns in ("you(?! know)|your", "we|our"))
    asks = sum("?" in text and bool(_substance(text, asking=True)) for text in own)
    if 2 * asks >= len(own) and you >= we:
        return "analyst"
    is_asked = any(roles[speech.person] == "analyst" for speech in speeches[:index])
    return "executive" if (is_asked or we > you) and not names.UNNAMED.fullmatch(person.name) else "unknown"


def _hosts(person: Person, speeches: list[Speech]) -> bool:
    """Where no post says so, the host opens with the legal caution and is brief, or keeps calling for questions."""
    if _stated(Person(person.name, person.title)) == "executive":
        return False
    own = [speech for speech in speeches if speech.person is person]
    calls = sum(bool(_NEXT_QUESTION.search(speech.text[-80:])) and len(speech.text) < 300 for speech in own)
    calls += sum(
        asked.role == "analyst"
        and speech.person is person
        and len(speech.text) < 300
        and after.role == "executive"
        and _substance(speech.text) < _HOST_ANSWER / 2
        for asked, speech, after in zip(speeches, speeches[1:], speeches[2:], strict=False)
    )
    opener = next(speech for speech in speeches if speech.person.name != "Operator")
    welcome = speeches[0].text if speeches[0] is not opener else ""
    opens = opener is own[0] and not opener.in_questions and len(opener.text) < 5000
    return calls >= max(2, len(own) / 2) or (opens and bool(_HOST.search(welcome) or _CAUTIONS.search(opener.text)))


def _first_question(speeches: list[Speech]) -> int:
    """A conference has no heading for it, and its analyst may first only introduce a presentation."""
    for index, speech in enumerate(speeches):
        is_called = index > 0 and speeches[index - 1].role == "operator" and not _is_welcome(speeches, index - 1)
        is_called |= index > 1 and speeches[index - 1].role == "operator"
        if speech.in_questions or (speech.role == "analyst" and (is_called or "?" in speech.text)):
            return index - (is_called and not speech.in_questions)
    return len(speeches)


def _pair(speeches: list[Speech]) -> None:
    question = None
    for index, speech in enumerate(speeches):
        if not speech.in_questions:
            continue
        text, is_asked = speech.text, question == index - 1
        if speech.role == "analyst":
            is_new = question is None or speeches[question].person is not speech.person
            if _substance(text, asking=True) >= (1 if is_new or "?" in text else 2 * _FEWEST_WORDS):
                question = index
        elif speech.role == "operator":
            if _CALLS_ON.search(text) or _CLOSES.search(text) or _NEXT_QUESTION.search(text):
                question = None
        elif speech.role == "host" and not is_asked and _puts_question(text):
            question = index
        elif speech.role in _COMPANY:
            if not is_asked and index >= len(speeches) - _LAST_TURNS and _SIGNS_OFF.match(text):
                question = None
            if _answers(speech, speeches[index + 1 : index + 2], is_asked):
                speech.question = question
            if _CLOSES.search(text[-150:]) or (speech.role == "host" and _NEW_QUESTION.search(text)):
                question = None


def _puts_question(text: str) -> bool:
    """Hosts read out what investors have sent in."""
    is_announced = _NEW_QUESTION.search(text) and ("?" in text or _substance(text) >= _HOST_ANSWER / 2)
    return bool(is_announced) or (text.endswith("?") and _substance(text) >= _HOST_ANSWER / 2)


def _answers(speech: Speech, following: list[Speech], is_asked: bool) -> bool:
    """Straight after a question one word can be the answer. A host who hands over may well repeat the question."""
    passes_on = any(after.role in _COMPANY for after in following)
    if speech.role == "host" and (passes_on or not is_asked):
        return _substance(speech.text) >= _HOST_ANSWER / (1 if passes_on else 2)
    return _substance(speech.text) >= (1 if is_asked and not passes_on else _FEWEST_WORDS)


def _substance(text: str, *, asking: bool = False) -> int:
    """How many words are left without the courtesies."""
    count = 0
    for sentence in _SENTENCES.split(text):
        words = len(sentence.split())
        is_question = asking and (sentence.endswith("?") or bool(re.search(r"(?i)(?:can|could|would) you", sentence)))
        is_courtesy = words <= _LONGEST_COURTESY and _COURTESY.search(sentence) and not _DECLINES.search(sentence)
        if is_question or not (is_courtesy or (words < 3 and not re.match(r"No\b|Yes\.|Correct", sentence))):
            count += words
    return count
