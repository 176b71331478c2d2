"""One fictional call, set out as each publisher would."""

import json
import textwrap

from pdf_fixtures import lines, pdf

FIRM = "Acme Biologics, Inc."
PEOPLE = {
    "Ines Okafor": ("Vice President, Investor Relations", FIRM),
    "Robert Lindqvist": ("Chief Executive Officer", FIRM),
    "Mei Tanaka": ("Chief Financial Officer", FIRM),
    "Paul Devereux": ("Analyst", "Harbor Lane"),
    "Sana Qureshi": ("Analyst", "Northgate Securities"),
}
COMPANY, ANALYSTS = list(PEOPLE)[:3], list(PEOPLE)[3:]
INES, ROBERT, MEI, PAUL, SANA = PEOPLE

SALES = (
    "Thanks, Ines. Sales of zedumab grew 40% in the quarter, as more centres began to treat patients earlier in their "
    "disease. We finished enrolling the pivotal trial in lupus, and we expect its results late next year."
)
CASH = (
    "Thank you, Robert. We ended September with $412 million in cash, which funds our plans into 2028. Research "
    "spending rose with the lupus trial, while selling costs were flat. With that, operator, we will take questions."
)
REMARKS = [
    ("Operator", "Good day, and welcome to the Acme Biologics third quarter 2025 earnings call. Please go ahead."),
    (INES, "Thank you, and good morning. We will make forward-looking statements today, which carry risks."),
    (ROBERT, SALES),
    (MEI, CASH),
]
QUESTIONS = [
    ("Operator", "[Operator Instructions] Our first question comes from Paul Devereux with Harbor Lane."),
    (PAUL, "Thanks for taking my question. How is pricing holding up, and what about your margin?"),
    (INES, "Thanks, Paul. We'll go to Robert for pricing and then to Mei for the margin."),
    (ROBERT, "Net price was stable in the quarter, and we see no change in contracting for next year."),
    (MEI, "Our gross margin should stay near 85% until the second plant opens."),
    (PAUL, "And when does that plant open?"),
    (MEI, "We are not ready to give a date for that."),
    (PAUL, "Great, thank you."),
    ("Operator", "Our next question comes from Sana Qureshi with Northgate Securities."),
    (SANA, "Good morning. Could you tell us what you need to see in the lupus trial?"),
    (ROBERT, "We designed it to show a difference of fifteen points against placebo."),
    ("Operator", "There are no further questions. I will turn the call back for closing remarks."),
    (ROBERT, "We made good progress this quarter, and we look forward to the next. Goodbye."),
]


def spoken(cue, speeches):
    return "\n".join(f"{cue(name) if name in PEOPLE else name}\n{words}" for name, words in speeches)


def listed(entry, names):
    return "\n".join(map(entry, names))


def post(name):
    return PEOPLE[name][0 if name in COMPANY else 1]


def seeking_alpha(remarks=REMARKS, questions=QUESTIONS, cue=str, title="Q3 2025 Earnings Call November 5, 2025"):
    first = f"""{FIRM} (NASDAQ:ACME) {title} 8:00 AM ET
Company Participants\n{listed(lambda name: f"{name} - {post(name)}", COMPANY)}
Conference Call Participants\n{listed(lambda name: f"{name} - {post(name)}", ANALYSTS)}
{spoken(cue, remarks)}\n"""
    return first + (second_half(questions, cue) if questions else "")


def second_half(questions=QUESTIONS, cue=str):
    return f"Question-and-Answer Session\n{spoken(cue, questions)}\n"


def motley_fool(remarks=REMARKS, questions=QUESTIONS):
    def cue(name):
        return f"{name} -- {post(name)}{' -- Analyst' * (name in ANALYSTS)}"

    return f"""Acme Biologics (ACME 1.25%)\nQ3 2025 Earnings Call\nNov 05, 2025, 8:00 a.m. ET
Contents:\nPrepared Remarks\nQuestions and Answers\nCall Participants\nPrepared Remarks:\n{spoken(cue, remarks)}
10 stocks we like better than Acme Biologics\nWhen our analysts have a tip, it can pay to listen.
Questions & Answers:\n{spoken(cue, questions)}\nDuration: 31 minutes\nCall participants:\n{listed(cue, PEOPLE)}
More ACME analysis\nThis article is a transcript of this conference call produced for The Motley Fool."""


def streetevents():
    def cue(name):
        return f"{'-' * 80}\n{name},  {PEOPLE[name][1]} - {PEOPLE[name][0]}    [7]\n{'-' * 80}"

    def entry(name):
        return f" * {name}\n   {PEOPLE[name][1]} - {PEOPLE[name][0]}"

    rule = "=" * 80
    return f"""Thomson Reuters StreetEvents Event Transcript\nE D I T E D   V E R S I O N
Q3 2025 Acme Biologics Inc Earnings Call\nNOVEMBER 05, 2025 / 1:00PM GMT
{rule}\nCorporate Participants\n{rule}\n{listed(entry, COMPANY)}
Conference Call Participiants\n{listed(entry, ANALYSTS)}
{rule}\nPresentation\n{spoken(cue, REMARKS)}\nQuestions and Answers\n{spoken(cue, QUESTIONS)}
Definitions\nPRELIMINARY TRANSCRIPT: This has not been reviewed.""".replace("\nOperator\n", "\nOperator    [1]\n")


def lseg():
    def cue(name):
        return f"{name} {PEOPLE[name][1].replace(', Inc.', ' Inc')} - {PEOPLE[name][0]}"

    return f"""REFINITIV STREETEVENTS\nEDITED TRANSCRIPT\nACME.OQ - Q3 2025 Acme Biologics Inc Earnings Call
EVENT DATE/TIME: NOVEMBER 05, 2025 / 1:00PM GMT\nC O R P O R A T E P A R T I C I P A N T S\n{listed(cue, COMPANY)}
C O N F E R E N C E C A L L P A R T I C I P A N T S\n{listed(cue, ANALYSTS)}\nP R E S E N T A T I O N
{spoken(cue, REMARKS)}\nQ U E S T I O N S A N D A N S W E R S\n{spoken(cue, QUESTIONS)}
D I S C L A I M E R\nRefinitiv reserves the right to change this document."""


def factset(joint="\n"):
    def entry(name):
        return f"{name}{joint}{', '.join(PEOPLE[name])}"

    def cue(name):
        return f"{'.' * 90}\n{entry(name)} {'Q' if name in ANALYSTS else 'A'}"

    return f"""Corrected Transcript\n1-877-FACTSET www.callstreet.com\n05-Nov-2025\n{FIRM} (ACME)\nQ3 2025 Earnings Call
CORPORATE PARTICIPANTS\n{listed(entry, COMPANY)}\nOTHER PARTICIPANTS\n{listed(entry, ANALYSTS)}
MANAGEMENT DISCUSSION SECTION\n{spoken(entry, REMARKS)}\nQUESTION AND ANSWER SECTION\n{spoken(cue, QUESTIONS)}
Disclaimer\nThe information herein is based on sources we trust.""".replace("\nOperator\n", "\nOperator: ")


def capital_iq():
    def cue(name):
        return f"{name}\n{post(name)}"

    return f"""{FIRM} NasdaqGS:ACME\nFQ3 2025 Earnings Call Transcripts\nWednesday, November 5, 2025 1:00 PM GMT
S&P Global Market Intelligence Estimates\nCall Participants\nEXECUTIVES\n{listed(cue, COMPANY)}
ANALYSTS\n{listed(cue, ANALYSTS)}\nPresentation\n{spoken(cue, REMARKS)}\nQuestion and Answer\n{spoken(cue, QUESTIONS)}
Copyright © 2025 by S&P Global Market Intelligence.\nThese materials have been prepared solely for information."""


def bloomberg():
    def cue(name):
        return f"{'Q' if name in ANALYSTS else 'A'} - {name} {{BIO 1234567 <GO>}}"

    return f"""Company Name: Acme Biologics Inc\nCompany Ticker: ACME US Equity\nDate: 2025-11-05\nQ3 2025 Earnings Call
Company Participants\n{listed(lambda name: f"{name}, {post(name)}", COMPANY)}
Other Participants\n{listed(str, ANALYSTS)}
Presentation\n{spoken(lambda name: f"{name} {{BIO 1234567 <GO>}}", REMARKS)}
Questions And Answers\n{spoken(cue, QUESTIONS)}
This transcript may not be 100 percent accurate."""


def colons(cue=str, speeches=REMARKS + QUESTIONS):
    said = "\n\n".join(f"{cue(name) if name in PEOPLE else name}: {words}" for name, words in speeches)
    return f"{FIRM} (NASDAQ:ACME) Q3 2025 Earnings Call Transcript November 5, 2025\n\n{said}\n"


def new_motley_fool():
    title, speeches = colons().split("\n", 1)
    return f"""{title}\nImage source: The Motley Fool.\nCALL PARTICIPANTS
{listed(lambda name: f"{post(name)} — {name}", COMPANY)}\nTAKEAWAYS\nZedumab Demand: It rose by 40% in the quarter.
Full Conference Call Transcript\n{speeches}"""


def scraped():
    remarks, questions = ([{"speaker": name, "speech": words} for name, words in part] for part in (REMARKS, QUESTIONS))
    participants = [f"{name}--{post(name)}{' -- Analyst' * (name in ANALYSTS)}" for name in PEOPLE]
    return json.dumps({"prepared_remarks": remarks, "q_and_a": questions, "participants": participants})


def wrapped(text, width=80):
    return "\n".join(textwrap.fill(line, width) if line.endswith((".", "?")) else line for line in text.split("\n"))


def as_html(text):
    escaped = text.replace("&", "&amp;").replace("<", "&lt;")
    return f"<html><body>{''.join(f'<p>{line}</p>' for line in escaped.splitlines())}</body></html>"


def as_pdf(text, rows=14):
    printed = wrapped(text, 95).split("\n")
    sheets = [printed[start : start + rows] for start in range(0, len(printed), rows)]
    header = "Acme Biologics third quarter call, 5 November 2025"
    return pdf(*(lines(header, y=30) + lines(*sheet) + lines(f"Page {n}", y=760) for n, sheet in enumerate(sheets, 1)))
