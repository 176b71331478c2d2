"""The words in which an executive declines to answer, cannot answer, or puts an answer off."""

import re
from collections.abc import Iterator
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
    r"|percentage|data|metrics|sales|pric\w+|expectations?|answer|precise|exact|split|predictions?"
    r"|play.by.play|blow.by.blow|particulars)\b"
)
# To decline these is to withhold, whatever their object.
_DISCLOSE = (
    r"(?:comment(?:ed|ing)?|disclos\w+|divulg\w+|reveal\w*|speculat\w+|guid(?:e|ed|ing)|quantif\w+|elaborat\w+"
    r"|opine|prejudge|handicap|hypothesi[sz]e|dollari[sz]e|itemi[sz]e|telegraph|weigh in"
    r"|tip (?:our|my) hand|front-? ?run|pre-?empt|specif(?:y|ied|ying)|(?:break|broken|breaking) (?:\S+ ){0,3}?"
    r"(?:out|down)|(?:get|getting) (?:out |too far )?ahead of|(?:be|being|get|getting) (?:\S+ ){0,2}?"
    r"(?:specific|precise|granular)|(?:negotiate|litigate) (?:\S+ )?(?:in public|on)"
    r"|put (?:\S+ ){1,2}?(?:number|date|time ?line|figure))\b"
)
_TELL = (
    rf"(?:{_DISCLOSE}|(?:share|shared|sharing|discuss|discussed|discussing|announce|announced"
    r"|communicat(?:e|ed|ing)|laid out|lay out|confirm|commit to|forecast|updat(?:e|ing))\b"
    r"|(?:talk|talked|talking|speak|speaking) (?:\S+ ){0,2}?(?:about|to|on|through|for)\b"
    r"|(?:get|getting|go|going|gone|gotten|dive|delve) (?:\S+ ){0,2}?(?:into|in to) (?:that|it|those|this|"
    rf"what|how|{_within(4)}{_PARTICULARS})|(?:say|saying|add) (?:any\w*|much|more|too much"
    r"|a (?:whole )?lot|what|when|which|how|whether)\b"
    r"|(?:give|given|giving|provid\w+|offer\w*|make|making|report\w*|issu\w+|releas\w+|updat\w+|set"
    rf"|setting|put(?:ting)? out) {_within(5)}{_PARTICULARS})"
)
_INTEND = (
    r"(?:(?:going|want|about|looking|trying|care|prefer|comfortable|free|wanting|like|plan|planning"
    r"|intend|tend|ready|prepared|willing|able|allowed|at liberty"
    r"|in a position|be able|be in a position|in the habit|in the business) (?:\S+ )?(?:to|on|of) "
    r"|be |yet |today |ever |now |here |even |comfortable )"
)
_WE = r"\bwe (?:\S+ )?(?:will|would|do|is|have|can|could|should) "
_FORESEE = (
    r"(?:say|tell|know|predict|speculate|quantify|comment|forecast|estimate|project|call|judge|determine|assess|guess"
    r"|give|provide|talk|discuss|answer|draw|conclude|guide|share|get into|put a|pin|be (?:more )?(?:specific|precise)"
    r"|tease|parse|handicap|make|making|have|think about|put|get (?:\S+ )?specific|be (?:\S+ )?(?:sure|definitive)"
    r"|extrapolate|gauge|size|read|commit|declare|speak|break)\b"
)
_PROMISE = (
    r"\b(?<!if )(?:we (?:\S+ )?(?:will|should be able to|(?:plan|intend|expect|hope|is going) to)|(?:look"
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
    r"|in (?:january|february|20\d\d)|closer to|down the (?:road|line)|early next|(?:end of (?:the|this) "
    r"|year-)(?:year|end)"
    r"|as (?:the )?(?:\S+ ){1,6}?(?:go|goes|progress|progresses|unfolds?))"
)
_TALKS = r"(?:discussions?|dialog(?:ue)?s?|negotiations?|conversations?)\b"
_WAIT = (
    r"\b(?:have|need|want|like|going|got) to (?:wait|see (?:how|what|where|the (?:\S+ )?(?:data|results)))\b"
    r"|\b(?:we will|let's) see (?:how|what|where)|\bremains? to be seen|\btime will tell"
)

# Any one of these makes a deflection. The plainest come first.
_OUTRIGHT: dict[Deflection, list[str]] = {
    "refusal": [
        rf"{_WE}(?:rather |prefer |yet )?(?:not|never) (?:to )?{_INTEND}{{0,2}}{_TELL}",
        rf"\b(?:tend|try|prefer|choose|chosen|decided|careful|best|better) (?:not to|to not) {_TELL}",
        rf"\b(?:hesita\w+|reluctant|loath|hate|cautious|wary) (?:to|about|of) {_TELL}",
        r"\bwithout (?:commenting|disclosing|speculating|giving (?:\S+ )?guidance)",
        rf"(?:^|\b(?:so|but|and) )(?:not (?:going|able|ready) to|can not|will not) {_TELL}",
        rf"\bwe do not think {_within(6)}(?:can|should|will|want to|going to|ready to|position to) {_TELL}",
        rf"\b(?:not {_within(5)}(?:appropriate|prudent|wise|the time)|inappropriate) {_within(3)}to {_TELL}",
        rf"\b(?:policy|practice) (?:is |of |has been )?(?:to )?not (?:to )?{_TELL}|\bnot our \S+ to {_TELL}",
        rf"\bnot (?:something|anything|a number|information) (?:that )?we {_within(4)}{_TELL}",
        r"\bfor (?:\S+ )?(?:competitive|confidentiality|legal) reasons|\b(?:competitively|commercially) sensitive",
        (
            r"\bno (?:further |other )?comments?\b|\b(?:is|remains?) (?:confidential|undisclosed|not (?:public"
            r"|disclosed))\b"
        ),
        (
            r"\b(?:refrain\w*|stay away|hold off|avoid|stop short) (?:\S+ )?(?:comment|giv|provid|specul|guid"
            r"|shar|getting)"
        ),
        rf"\bwe {_within(3)}(?:decline to|(?:pass|punt) on (?:that|the)|leave it (?:at that|there)|reserve comment)",
        rf"\bkeep\w* {_within(4)}(?:confidential|to ourselves|close to (?:the|our) [cv]h?est|under wraps)",
        (
            r"\b(?:(?<!of )(?<!after )all|as much as|as far as|only thing) (?:that )?we (?:can|is \S+ to) (?:say"
            r"|share|tell)"
        ),
        (
            r"\blimited (?:in|on|as to) (?:what|how much) we can|\bnot (?:\S+ )?(?:much"
            rf"|a lot) {_within(2)}(?:we can|to) (?:say|share|tell|add)"
        ),
        (
            r"\b(?:question (?:\S+ )?for|(?:have|need) to ask|refer you to|defer to) (?:them|our partners?"
            r"|the (?:fda|agency))"
        ),
        (
            r"\b(?:nothing|not (?:\S+ )?(?:have )?(?:anything|much|a lot|any (?:\S+ )?(?:updates?|news))"
            rf"|no (?:\S+ )?(?:updates?|news)) {_within(2)}to (?:share|announce|disclose|say|offer|give|provide"
            r"|update)\b"
        ),
    ],
    "later": [
        rf"\b(?:too (?:early|soon)|premature|(?:bit|little|is|very) early) {_within(4)}to (?!conclude that){_FORESEE}",
        rf"\b(?:it|that) (?:is|would be) {_within(3)}(?:premature|too (?:early|soon))\b(?! to conclude that)",
        (
            r"\bstay tuned\b|\b(?:have|need) to wait (?:and see|until)|\b(?:we (?:will|would|should)"
            r"|let's) (?:wait(?! to (?!see))|hold off)\b"
        ),
        r"\b(?:get|come|circle) back (?:to|with) you\b|\b(?:follow up|take (?:that|this|it)) (?:with you )?off-? ?line",
        rf"{_PROMISE} {_within(3)}{_REPORT} {_within(12)}{_LATER}",
        (
            rf"\b(?:when|once|as soon as|until) (?:we have|there is) {_within(3)}to (?:say|share|announce|report"
            r"|communicate)"
        ),
        rf"\b(?:when|once|as soon as) we {_within(8)}we will {_within(3)}(?:{_REPORT}|share|communicate|announce)",
        (
            r"\bmore to (?:say|share|come) (?:on|about|there)|\bwe will let you know|\bask (?:for your patience"
            r"|you to wait)"
        ),
        rf"\b(?:(?:have|need|ask you) to|let's|please) {_within(1)}be {_within(4)}patient\b",
    ],
    "unable": [
        (
            r"\b(?:hard|difficult|tough|impossible|not possible|not easy) (?:for \S+ )?to (?!make|have|put|read"
            rf"|break|draw|get|commit){_FORESEE}"
        ),
        rf"\b(?:hard|difficult|tough|impossible) (?:for \S+ )?to (?:make|put) {_within(2)}{_PARTICULARS}",
        r"\bwe (?:do|will) not (?:yet )?know(?:\W*$| (?:yet|the|what|when|how|where|why|that(?! we)|until))",
        (
            rf"{_WE}not {_INTEND}{{0,2}}(?:predict|answer|say\b(?! that)|tell you (?!that|how (?:excited|proud"
            r"|pleased|happy)))"
        ),
        (
            rf"\bwe do not (?:yet )?have {_within(3)}(?:visibility|insights?|crystal ball|answer|numbers?|figures?"
            r"|details|specifics|information|guidance|break ?down|split|updates?|time ?line|date|estimate)\b(?! that)"
        ),
        r"\bnot yet known\b|\bany(?:one|body)'s guess\b|\byour guess is as good\b",
        r"\bwe do not have (?:that|those|it) (?:\S+ )?(?:in front|at hand|on hand|handy|with me|off the top)",
    ],
    "off topic": [
        r"\bthe (?:better|right|more (?:important|interesting)) question|\bquestion behind (?:the|your) question",
        r"\bwe would rather (?:focus|talk)|\brather than (?:comment|get\w* into|speculat|giv)",
        r"\blet me (?:reframe|answer (?:\S+ ){1,2}?(?:differently|a different))",
        r"\b(?:let's|let us) (?:focus on (?:what|the real)|not get (?:distracted|caught up|ahead))",
    ],
}
# Frank answers have these too, so that each counts only beside other evidence.
_HEDGES: dict[Deflection, list[str]] = {
    "refusal": [
        r"\b(?:what|all) we (?:can|will|would) (?:say|tell you|share)\b|\bsuffice (?:it )?to say",
        rf"\bwithout (?:getting|going) into|\bnothing {_within(2)}to report",
    ],
    "later": [
        _WAIT,
        (
            rf"\b(?:in|ongoing|continuing|active|have|having) (?:\S+ )?{_TALKS}|{_TALKS} (?:is "
            r"|remains? )?(?:ongoing|continu)"
        ),
        (
            r"\bwork(?:ing)? (?:our way )?through|\bcontinu\w+ to (?:explore|evaluate|assess)|\bis (?:evaluating"
            r"|assessing)"
            r"|\bto be (?:determined|decided)|\b(?:not|no decisions? \S+) (?:yet )?(?:been )?(?:decided|finalized|made)"
        ),
        rf"\bmore to (?:come|follow)|\bkeep you (?:posted|updated|informed)|{_PROMISE} {_within(3)}update you",
    ],
    "unable": [
        (
            r"\bwe (?:do|can) not know (?!if (?:you|there is anything|\S+ (?:wants?|has any)))|\b(?:is"
            r"|remains) (?:unclear|unknown)"
        ),
        r"\b(?:will|going to|it|that) depends? (?:\S+ )?on\b",
    ],
    "off topic": [
        (
            r"\byou is (?:\S+ )?(?:asking|getting (?:at|to)|talking) (?:about )?(?:is|how)|\b(?:heart|crux|spirit"
            r"|line) \S+ your question"
        ),
        (
            r"\b(?:key|important|main) (?:thing|point|message)(?: here| though)? (?:is|to)\b|\b(?:step"
            r"|stand)(?:ping)? back\b"
        ),
    ],
}


class Cue(NamedTuple):
    kind: Deflection
    outright: bool
    sentence: int


_RULES = [
    (kind, table is _OUTRIGHT, re.compile(rule))
    for table in (_OUTRIGHT, _HEDGES)
    for kind, rules in table.items()
    for rule in rules
]


def _plain(text: str) -> str:
    text = text.lower()
    for pattern, spelling in _PLAIN:
        text = pattern.sub(spelling, text)
    return text.strip()


def cues(sentences: list[str]) -> Iterator[Cue]:
    """The first sentence that each wording is found in, plainest wording first."""
    said = {at: _plain(sentence) for at, sentence in enumerate(sentences) if not sentence.endswith("?")}
    for kind, outright, rule in _RULES:
        if found := [at for at, words in said.items() if rule.search(words)]:
            yield Cue(kind, outright, found[0])
