"""How companies write of each type of event."""

import re
from typing import NamedTuple

from assay.model.catalysts import EventType


class Event(NamedTuple):
    name: EventType
    cue: re.Pattern[str]
    """What the event is called."""
    link: re.Pattern[str]
    """How the words between that and its date end."""
    breaks: re.Pattern[str]
    """Among those words, these give the date to something else."""
    never: re.Pattern[str]
    """With these, the sentence speaks of something else."""
    over: re.Pattern[str]
    """That it has happened, or will not."""


FDA = r"(?:FDA|Food and Drug Administration(?: \(\W?FDA\W?\))?)"
_NEXT_STEP = (
    r";|\blaunch|\b(?:to|will|and|then) (?:initiat|start|begin|commenc|(?:re)?submit|file\b|complet|enrol|dos[ei])"
    r"|\b(?:and|but|while) (?:we|the company|plans?|expects?|anticipates?|intends?)\b|\bwhich (?:we|began|started)"
    r"|\b(?:EMA|CHMP|MHRA|PMDA|NMPA|MAA|European Commission|Health Canada)\b|\brunway|\bto fund"
)
_REGULATORY_LINK = r"(?:^|\b(?:of|is|on|for|to|as|be|in|by|until|remains|now|around|before|during|expected)|[:(,–—-])"
EVENTS = (
    Event(
        "pdufa",
        re.compile(
            r"(?i)\b(?:PDUFA|BsUFA|GDUFA|User Fee Act)\b[^.;]{0,45}?\b(?:date|goal(?! date))s?\b|\bPDUFA(?=:? [A-Z\d])"
            r"|\bextended (?:the|its) review\b|\bFDA is expected to (?:(?:make|issue) \w+ decision|act|take action)"
            rf"|\b(?:action|goal) dates?\b|\b{FDA}(?:.s)? (?:approval )?(?:decision"
            r"|action)(?= \w* ?(?:expected|anticipated))"
        ),
        re.compile(rf"(?i){_REGULATORY_LINK}\W*(?:the |later )?$"),
        re.compile(rf"(?i){_NEXT_STEP}|\b(?:commercial|availab|approval in|data|results)"),
        re.compile(r"(?i)reauthori[sz]|\bsunset|\b(?:application|program|annual) fees?\b|\bcompetit(?:or|ing)"),
        re.compile(
            rf"(?i)\b{FDA} (?:has |had )?(?:approved|granted (?:\w+ ){{0,2}}approval)"
            rf"|\bapproved by the (?:U\.S\. )?{FDA}"
            rf"|\b(?:received|announced|announces) (?:the )?(?:U\.S\. )?{FDA} (?:\w+ )?approval"
            r"|\b(?:received|issued|receipt of) a complete response|\bwithdr[ae]wn? (?:the|our|its) s?(?:NDA|BLA)"
            r"|\b(?:will not|unable to) (?:meet|[\w ]{0,40} by) the (?:PDUFA|target action)"
        ),
    ),
    Event(
        "adcom",
        re.compile(r"(?i)\badvisory (?:committee|panel)\b|\b(?:Ad ?Comm?|ODAC|VRBPAC)\b"),
        re.compile(r"(?i)(?:^|\b(?:on|for|to|in|is|until|during|meeting)|[:(,–—-])\W*(?:the |later )?$"),
        re.compile(rf"(?i){_NEXT_STEP}|\b(?:decision|approval in|voted|recommended|priority review)"),
        re.compile(r"Immunization Practices|\b(?:ACIP|CDC|MEDCAC|[Cc]ompetitors?)\b"),
        re.compile(
            r"(?i)\b(?:no longer|not)\b[\w ]{0,50} advisory committee|\b(?:cancell?ed"
            r"|postponed)[\w ]{0,40} advisory comm"
            r"|advisory committee[^.;]{0,90}\b(?:cancell?ed|postponed|no longer)"
        ),
    ),
    Event(
        "readout",
        re.compile(
            r"(?i)\b(?:top[- ]?line(?: \w+){0,2}? (?:data|results|read-?outs?)|read(?:ing|s)?[- ]?outs?|data|results"
            r"|(?:interim|final|primary|futility) analys[ie]s)\b"
            r"(?![- ](?:cut|monitor|safety monitor|exclusiv|protect|privacy|secur|package|lock|collect|cent|of oper))"
            # "Results in a delay" is a verb.
            r"(?!(?<=results) in (?:a|an|the|higher|lower)\b(?! (?:first|second|third|fourth|middle|latter|phase)))"
        ),
        re.compile(
            r"(?i)(?:\b(?:in|by|on|for|to|at|during|around|before|expected|anticipated|later|as early as"
            r"|either)|[:(–—])\W*(?:the )?$"
        ),
        re.compile(
            rf"(?i){_NEXT_STEP}|\b(?:initiat(?:ion|ing)|(?:re)?submi(?:ssion|tting)|filing|approval|s?NDA"
            rf"|s?BLA|IND|{FDA}"
            r"|regulator\w+|to (?:support|inform|enable|advance|select|determine)|(?:start|beginn?|complet|enroll?)ing"
            r"|enrol?lment|completion|decision|(?:will|to) be (?:initiated|completed|started|submitted|enrolled)"
            r"|(?:starts?|begins?|opens?|ends?|concludes?)(?! of)|published|publication)\b"
        ),
        re.compile(
            r"(?i)\b(?:financial|operating|quarterly|annual) results|\b(?:revenues?|sales|earnings|expenses?"
            r"|privacy|tax"
            r"|competitors?|milestone payments?|warrants?|vest\w*|tranche)\b|forward-looking"
        ),
        re.compile(
            r"(?i)\b(?:announce[ds]|reported|reports|disclosed) (?:\w+,? ){0,3}top[- ]?line"
            r"|\b(?:discontinued?|terminated?) (?:the|our|its) [^.;]{0,50}(?:trial|study|program|development)"
        ),
    ),
)
# Every cue has one of these, and they are far quicker to find.
_HINTS = (
    "ufa", "user fee", "action date", "goal date", "fda", "food and drug", "advisory", "adcom", "ad com", "odac",
    "vrbpac", "topline", "top-line", "top line", "readout", "read-out", "read out", "reads out", "reading out", "data",
    "results", "analys", "discontinue", "terminate", "complete response", "withdr",
)  # fmt: skip


def may_tell(text: str) -> bool:
    text = text.lower()
    return any(hint in text for hint in _HINTS)
