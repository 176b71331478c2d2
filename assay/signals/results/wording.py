"""How reports word a result, and what only looks like one."""

import re

_NUMBER = r"\d{1,4}(?:[.·]\d+)?"
_BOUND = rf"(?:[-−–]?{_NUMBER} ?%?|N[RE]|not (?:reached|estimable|evaluable))"
# Numbers that qualify a result, and are none.
ASIDES = re.compile(
    rf"(?i)(?:\b(?:[89]\d(?:[.·]\d+)? ?% ?)?(?:confidence interval|CI)\b(?: ?[(\[]CI[)\]])?|\b(?:range|IQR)\b)"
    rf"[ ,:=(\[]{{0,3}}(?:{_BOUND} ?(?:to|[-–—,]) ?{_BOUND}\+?(?: months)?)?"
    rf"|[(\[]{_BOUND} ?(?:to|[-–—,]) ?{_BOUND}[)\]]|\b[pn] ?[<=>≤] ?[\d.·/]+|\b\d+ ?(?:/|of|out of) ?\d+\b(?![.·]\d)"
)
VALUE = re.compile(
    rf"(?<![\w.,·/])(?<![^\W\d]-)(?P<number>(?:(?<![\w%])[-−–])?{_NUMBER})(?![\w/]|[.,·]\d|-\w)"
    r"(?: ?(?P<unit>%|(?:percentage points?|percent|months?|mos?|weeks?|years?|days?|points?|kg|mL|L|meters|m)\b))?"
    r"|(?P<unreached>\bnot (?:yet |been )*(?:reached|estimable)|\bN[RE]\b)"
)
UNITS = {"%": "percent", "mo": "months", "mos": "months", "month": "months", "m": "meters", "point": "points"}
SPANS = ("months", "weeks", "years", "days")
THRESHOLD = re.compile(r"(?i)(?:[<>≤≥~]=?|at least|(?:more|less|greater) than|up to|over|above|below|exceed\w*) ?$")
NO_POINT = re.compile(r"(?i) ?(?:or (?:more|greater|higher|less)|longer|shorter|higher|lower|(?:to|[-–]) ?\d|\+)")
LINK = re.compile(
    r"(?i)(?:^|\b(?:was|were|of|reached|(?:occurred|achieved|observed|seen|reported) (?:in|by)"
    r"|(?:increased|improved|rose|deepened) to)|[:,=(\[])[ (\[]*(?:(?:a mean of|approximately) )?$"
)
ANOTHER_THING = re.compile(
    r"(?i);|\b(?:difference|adverse|toxicit\w+|discontinu\w+|maturity|mature|events?|dose reductions?|age|whereas|while"
    r"|but|between|(?<!who )had|including|which|follow[- ]?up|time to|partial|stable|ratio|risk"
    r"|(?<!from )baseline (?:was|of)|ongoing)\b|\band (?:the|an?)\b"
)
ANOTHER_MEASURE = re.compile(
    r"(?i);|\b(?:difference|adverse|toxicit\w+|discontinu\w+|maturity|dose reductions?|aged?|follow[- ]?up|time to"
    r"|partial|stable|risk|(?<!from )baseline (?:was|of)|ongoing|enrol\w+|grade)\b"
)
A_GAIN = re.compile(r"(?i)\b(?:improvement|increase|benefit|gain|reduction|advantage|extension)s?\b")
FALL = re.compile(r"(?i)\b(?:loss|lost|reduc\w+|decreas\w+|declin\w+|lower\w*|fell)\b")
MOVE = re.compile(r"(?i)\b(?:change[sd]?|increase[sd]?|gain)\b")
ADJUSTED = re.compile(r"(?i)placebo[- ](?:adjusted|corrected|subtracted)")
VERSUS = re.compile(r"(?i)\b(?:vs\.?|versus|(?:as )?compared (?:with|to)|than|(?:superior|inferior) to)(?!\w)")
NEXT = re.compile(rf"{VERSUS.pattern}|,? and\b|,")
LISTED = re.compile(r"\b(?:with|for|in|on) ([^;()]{3,120}?)(?:,? *$| (?:was|were) *$)")
CLAUSE_END = re.compile(r"[,;:.](?: |$)|[()\[\]]| (?:and|but|while|whereas|which|with an?) ")
ACHIEVED = re.compile(
    r"(?i)[ )]*(?:(?:of )?(?P<who>[^,;]{0,70}?) ?\b(?:achiev(?:ed|ing)|had|attained|reached|experienced) )?"
    r"(?:an? )?(?:confirmed |median )?"
)
HAZARD = re.compile(
    r"(?:(?i:hazard ratio)|\bHR\b)(?: ?[(\[]HR[)\]])?(?: for (?P<event>[A-Za-z -]{2,60}?))?(?: of| was|[,:=]| =)? ?"
    r"(?P<number>\d[.·]\d+)(?! ?(?:and|vs|%)|\d)"
)
EVENTS = {
    "PFS": r"(?:disease )?progression or death",
    "OS": r"death(?: from any cause)?",
}
# What was planned, or found elsewhere or before.
NOT_FOUND_HERE = re.compile(
    r"(?i)\b(?:expect\w*|anticipat\w+|powered|power|assum\w+|hypothes\w+|historic\w*|benchmark\w*|literature|if|would"
    r"|ha(?:s|ve) an?|could|will|target(?:ed|ing)? (?:an?|of)|threshold|real-world|typical\w*"
    r"|current(?:ly)? (?:available|approved|standard)"
    r"|(?:approved|existing|available) (?:therap|treatment|agent)\w+|previously(?![- ](?:un)?treated| received)"
    r"|(?:prior|previous|earlier|other|published) (?:stud|trial|report|analys|data|cut|update)\w*"
    r"|mice|rats|(?:pre|non)-?clinical|published estimates|prognosis|unmet|remains? poor|current (?:therap"
    r"|treatment)\w+"
    r"|yields|offers|provides)\b"
)
