"""The words in which an executive declines to answer, cannot answer, or puts an answer off."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from assay.model.answers import Deflection

# A sentence is brought to one spelling first, so that each rule need know only that one.
_PLAIN = [
    (re.compile(pattern), plain)
    for pattern, plain in {
        "[’‘`]": "'",
        r"\b(?:can't|cannot)": "can not",
        r"\bwon't": "will not",
        r"n't\b": " not",
        r"'ll\b": " will",
        r"'ve\b": " have",
        r"'d\b": " would",
        r"'(?:m|re)\b|(?:(?<=\bit)|(?<=that)|(?<=there))'s\b| (?:am|are)\b": " is",
        r"\bi\b": "we",
        r"\bgonna\b": "going to",
        r"\b(?:really|just|actually|obviously|certainly|honestly|frankly|simply|necessarily|probably|unfortunately|also"
        r"|still|quite|currently|publicly|specifically|exactly|typically|generally|usually|normally|historically"
        r"|of course|sort of|kind of|you know|way too much|at this (?:point|time|stage|moment))\b": " ",
        r"[,\s]+(?:[-–—]+[,\s]+)?": " ",
    }.items()
]


def _within(words: int) -> str:
    return rf"(?:\S+ ){{0,{words}}}?"


_PARTICULARS = (
    r"(?:guidance|details?|specifics?|granular\w*|color|numbers?|figures?|break ?(?:down|out)s?|forecasts?|outlook"
    r"|projections?|estimates?|targets?|time ?lines?|timing|dates?|updates?|information|comments?|commentary|ranges?"
    r"|percentage|data|metrics|sales|pric\w+|expectations?|answer|precise|exact)\b"
)
# To decline these is to withhold, whatever their object.
_DISCLOSE = (
    r"(?:comment(?:ed|ing)?|disclos\w+|divulg\w+|reveal\w*|speculat\w+|guid(?:e|ed|ing)|quantif\w+|elaborat\w+"
    r"|opine|prejudge|handicap|front-? ?run|pre-?empt|specif(?:y|ied|ying)|(?:break|broken|breaking) (?:\S+ ){0,3}?"
    r"(?:out|down)|(?:get|getting) (?:out |too far )?ahead of|(?:be|being|get|getting) (?:\S+ ){0,2}?"
    r"(?:specific|precise|granular)|negotiate in public|put (?:\S+ ){1,2}?(?:number|date|time ?line|figure))\b"
)
_TELL = (
    rf"(?:{_DISCLOSE}|(?:share|shared|sharing|discuss|discussed|discussing|announce|announced"
    r"|communicated?|laid out|lay out)\b"
    r"|(?:talk|talked|talking|speak|speaking) (?:\S+ ){0,2}?(?:about|to|on|for)\b"
    r"|(?:get|getting|go|going|gone|gotten|dive|delve) (?:\S+ ){0,2}?(?:into|in to) (?:that|it|those|this|"
    rf"what|how|{_within(4)}{_PARTICULARS})|(?:say|saying|add) (?:any\w*|much|more|too much|a lot)\b"
    rf"|(?:give|given|giving|provid\w+|offer\w*|make|making|report\w*|issu\w+|releas\w+) {_within(5)}{_PARTICULARS})"
)
_INTEND = (
    r"(?:(?:going|want|wanting|like|plan|planning|intend|tend|ready|prepared|willing|able|allowed|at liberty"
    r"|in a position|be able|be in a position|in the habit|in the business) (?:\S+ )?(?:to|on|of) "
    r"|be |yet |today |ever )"
)
_WE = r"\bwe (?:\S+ )?(?:will|would|do|is|have|can|could|should) "
_FORESEE = (
    r"(?:say|tell|know|predict|speculate|quantify|comment|forecast|estimate|project|call|judge|determine|assess|guess"
    r"|give|provide|talk|discuss|answer|draw|conclude|guide|share|get into|put a|pin|be (?:more )?(?:specific|precise)"
    r"|tease|parse|handicap)\b"
)
_PROMISE = (
    r"\b(?<!if )(?:we (?:\S+ )?(?:will|(?:plan|intend|expect|hope|is going) to)|(?:look"
    r"|looking) forward to|and hope to|expect us to)"
)
_REPORT = (
    r"(?:updat(?:e|ing) (?:you|everyone|the (?:street|market))|tell(?:ing)? you|lay(?:ing)? (?:\S+ ){0,2}?out"
    r"|(?:shar(?:e|ing)|say|talk(?:ing)?|discuss(?:ing)?) (?:\S+ ){0,3}?more|disclose|comment|guide"
    r"|(?:share|discuss|talk about|address|cover|get into|go into) (?:that|this|those|it)"
    r"|(?:shar(?:e|ing)|provid(?:e|ing)|giv(?:e|ing)|have) (?:\S+ ){0,4}?"
    r"(?:guidance|details?|color|clarity|specifics|updates?|information|outlook|plans))\b"
)
_LATER = (
    r"(?:at (?:the|an|a) (?:appropriate|right|later|future) (?:time|date|point|moment)|in due (?:course|time)"
    r"|(?:when|once|as soon as|after) (?:appropriate|the|we|it|that|they)\b|as we (?:get|have more"
    r"|learn|know more|move|go)"
    r"|(?:at|on|in|during|with) (?:\S+ ){0,4}?(?:call|(?:investor|analyst|r&d|markets) (?:day|event|meeting))"
    r"|next (?:year|quarter|month|time)|later|at that (?:time|point)|in the (?:future|coming|new year|months)|over time"
    r"|in (?:january|february|20\d\d)|(?:end of (?:the|this) |year-)(?:year|end)"
    r"|as (?:the )?(?:\S+ ){1,6}?(?:go|goes|progress|progresses|unfolds?))"
)


_RULES: dict[Deflection, list[str]] = {
    "refusal": [
        rf"{_WE}(?:rather |yet )?(?:not|never) (?:to )?{_INTEND}{{0,2}}{_TELL}",
        rf"\b(?:tend|try|prefer|choose|chosen|decided|careful) (?:not to|to not) {_TELL}",
        (
            rf"\b(?:hesita\w+|reluctant|loath|hate) to {_TELL}|\bwithout (?:commenting|disclosing|speculating"
            r"|giving (?:\S+ )?guidance)"
        ),
        rf"(?:^|\b(?:so|but|and) )(?:not (?:going|able|ready) to|can not|will not) {_TELL}",
        rf"\bwe do not think {_within(6)}(?:can|should|will|want to|going to|appropriate (?:\S+ ){{0,2}}?to) {_TELL}",
        (
            r"\b(?:not (?:be )?(?:\S+ )?(?:appropriate|prudent|our (?:policy|practice|place))"
            rf"|inappropriate) {_within(3)}to {_TELL}"
        ),
        rf"\b(?:policy|practice) (?:is |of |has been )?(?:to )?not (?:to )?{_TELL}",
        rf"\bnot (?:something|anything|a number|information) (?:that )?we {_within(4)}{_TELL}",
        (
            r"\bfor (?:\S+ )?(?:competitive|confidentiality) reasons|\bno (?:further )?comment\b|\b(?:is"
            r"|remains?) confidential\b"
        ),
        r"\b(?:refrain|refraining|stay away|hold off) (?:from|on) (?:comment|giv|provid|specul|guid|shar)",
        (
            r"\bwe (?:\S+ ){0,3}?(?:decline to|pass on that|leave it at that|keep (?:\S+ ){1,3}?(?:confidential"
            r"|to ourselves|close to))"
        ),
        (
            r"\b(?:(?<!of )(?<!after )all|as much as|as far as) (?:that )?we (?:can|will|would"
            r"|is going to) (?:say|share|disclose"
            r"|tell you)\b"
        ),
        (
            r"\b(?:question (?:\S+ )?for|(?:have|need) to ask|refer you to|defer to) (?:them|our partners?"
            r"|the (?:fda|agency))"
        ),
        (
            r"\b(?:nothing|not (?:\S+ )?(?:have )?(?:anything|much|a lot)|no (?:\S+ )?(?:updates?"
            rf"|news)) {_within(2)}to (?:share|announce|report|disclose|say|talk about|update)\b"
        ),
    ],
    "later": [
        (
            r"\b(?:too (?:early|soon)|premature|(?:a (?:little )?bit|a little"
            rf"|is) early) {_within(3)}to (?!conclude that){_FORESEE}"
        ),
        r"\b(?:it|that) (?:is|would be) (?:\S+ ){0,3}?(?:premature|too (?:early|soon))\b(?! to conclude that)",
        (
            r"\bstay tuned\b|\b(?:have|need) to (?:wait (?:and|to) see|wait (?:for|until)"
            r"|see how \S+ (?:\S+ )?plays? out)|\b(?:we (?:will|would)|let's) (?:wait(?! to (?!see))|hold off)\b"
        ),
        (
            r"\b(?:get|come|circle) back (?:to|with) you\b|\b(?:follow up|take (?:that|this"
            r"|it)) (?:with you )?off-? ?line"
        ),
        rf"{_PROMISE} {_within(3)}{_REPORT} {_within(12)}{_LATER}",
        (
            r"\b(?:when|once|as soon as) (?:(?:we have|there is) (?:\S+ ){1,3}?to (?:say|share|announce|report"
            r"|communicate)|we know (?:more )?we will)"
        ),
        (
            r"\bmore to (?:say|share|come) (?:on|about|there)|\bwe will let you know|\b(?:have|need"
            r"|ask you) to be (?:\S+ ){0,4}?patient\b"
        ),
    ],
    "unable": [
        rf"\b(?:hard|difficult|tough|impossible|not possible) (?:for \S+ )?to {_FORESEE}",
        (
            r"\bwe (?:do|will) not (?:yet )?know\b(?! (?:if|whether) (?:you|there is anything|\S+ (?:wants?"
            r"|has any)))(?:\W*$| (?:yet|the|what|when|how|where|why|whether|that(?! we)|if|for sure|until))"
        ),
        (
            rf"{_WE}not {_INTEND}{{0,2}}(?:predict|answer|come up with {_within(2)}(?:answer|number)"
            r"|say\b(?! that)|tell you (?!that|how (?:excited|proud|pleased|happy)))"
        ),
        (
            rf"\bwe do not (?:yet )?have {_within(3)}(?:visibility|insights?|crystal ball|answer|numbers?|figures?"
            r"|details|specifics|information|guidance|break ?down|updates?)\b(?! that)"
        ),
        r"\bnot yet known\b|\banyone's guess\b|\byour guess is as good\b",
        r"\bwe do not have (?:that|those|it) (?:\S+ )?(?:in front|at hand|on hand|handy|with me|off the top)",
    ],
    # The speaker says that the answer is to another question.
    "off topic": [
        (
            r"\b(?:the (?:better|right|more (?:important|interesting)) question|bottom line (?:to"
            r"|of) your question|question behind (?:the|your) question)"
        ),
        (
            r"\b(?:we would rather (?:focus|talk)|let me (?:reframe|answer (?:\S+ ){1,2}?(?:differently"
            r"|a different))|rather than (?:comment|get into|speculat|giv))"
        ),
        (
            r"\bthing to (?:focus on|look forward to) is|\b(?:let's|let us|should) (?:focus on (?:what|the real)"
            r"|not get (?:distracted|caught up))"
        ),
    ],
}
_COMPILED = [(kind, re.compile(rule)) for kind, rules in _RULES.items() for rule in rules]


class Dodge(NamedTuple):
    kind: Deflection
    sentence: int


def plain(text: str) -> str:
    text = text.lower()
    for pattern, spelling in _PLAIN:
        text = pattern.sub(spelling, text)
    return text.strip()


def dodge(sentences: Sequence[str]) -> Dodge | None:
    """The plainest deflection in an answer: the rules are in that order."""
    said = {at: plain(sentence) for at, sentence in enumerate(sentences) if not sentence.endswith("?")}
    return next((Dodge(kind, at) for kind, rule in _COMPILED for at, words in said.items() if rule.search(words)), None)
