"""Parties, prices and fees, in the wordings that lawyers and press offices use."""

# ruff: noqa: E501 (a clause is easier to read on one line)

import pytest
from deal_documents import (
    BUYER,
    CASH,
    COMPANY,
    CONVERTED,
    MERGER,
    OFFER,
    PARTIES,
    PAYS,
    PLUS,
    RECEIVE,
    SIGNED,
    SUB,
    TARGET,
    agreement,
    picked,
    recommendation,
    report,
    terms,
)


@pytest.mark.parametrize(
    ("parties", "merger", "target", "acquirer"),
    [
        (PARTIES, MERGER, TARGET, BUYER),
        (f"{COMPANY}; Ames and Company, an Ohio corporation (“Parent”); and {SUB}", MERGER, TARGET, "Ames and Company"),
        (f"(i) wren bio, Inc., a Utah corporation (“Parent”), (ii) {SUB} and (iii) {COMPANY}", MERGER, TARGET, "wren bio, Inc."),
        (f"Société des Eaux S.A., a société anonyme organized under the laws of Switzerland (“Parent”), {SUB} and {COMPANY}", MERGER, TARGET, "Société des Eaux S.A."),
        (f"Nord A/S, a Danish aktieselskab (“Parent”), {SUB} and {COMPANY}", MERGER, TARGET, "Nord A/S"),
        (f"Lumen S.p.A., a società per azioni organized under the laws of Italy (“Parent”), {SUB} and {COMPANY}", MERGER, TARGET, "Lumen S.p.A."),
        (f"Kato Pharmaceutical Co., Ltd., a company organized under the laws of Japan (“Parent”), {SUB} and {COMPANY}", MERGER, TARGET, "Kato Pharmaceutical Co., Ltd."),
        (f"Ode & Ode, a New Jersey corporation (“Parent”), {SUB} and {COMPANY}", MERGER, TARGET, "Ode & Ode"),
        (f"Verdant, Inc. (“Parent”), a Delaware corporation, Heron, Inc. (“Merger Sub”), a Delaware corporation, and {TARGET} (the “Company”), a Delaware corporation", MERGER, TARGET, "Verdant, Inc."),
        (f"Verdant, Inc., a Delaware Corporation (“Parent”), {SUB} and {COMPANY}", MERGER, TARGET, "Verdant, Inc."),
        (f"Harbor Holdings, Inc., a Delaware corporation (“Parent”), {SUB}, {COMPANY} and, solely for purposes of Section 9.11, {BUYER}, an Irish company (“Guarantor”)", MERGER, TARGET, BUYER),
        (f"Harbor USA, Inc., a Delaware corporation (“Parent”), {SUB}, {COMPANY} and solely for purposes of Sections 6.7 and 9.11 {BUYER}, an Irish company (“Ultimate Parent”)", MERGER, TARGET, BUYER),
        (f"Harbor Pharma Inc., a Delaware corporation (“Harbor”), Heron LLC, a Delaware limited liability company and a subsidiary of Harbor (“Merger Sub”), and {TARGET}, a Delaware corporation (“Quill”)", "Merger Sub will merge with and into Quill.", TARGET, "Harbor Pharma Inc."),
        ("First Alder Bancorp, Inc., a Maine corporation (“Alder”), and Bank of Elm Corporation, a Maine corporation (“Elm”)", "Elm shall merge with and into Alder.", "Bank of Elm Corporation", "First Alder Bancorp, Inc."),
        (f"Verdant, Inc., a Delaware corporation (“Parent”), Heron, Inc., a Delaware corporation and a subsidiary of Verdant, Inc. (“Merger Sub”), and {COMPANY}", MERGER, TARGET, "Verdant, Inc."),
        (f"Project Acquisition Corp., a Delaware corporation (“Parent”), {SUB} and {COMPANY}", MERGER, TARGET, "Project Acquisition Corp."),
        (f"Verdant Inc., a corporation organized under the laws of the State of Delaware with its office at 1 Main Street, Dover, Delaware (“Buyer”), Heron Inc., a Delaware corporation (“Transitory Subsidiary”) and {COMPANY}", "The Transitory Subsidiary shall merge with and into the Company.", TARGET, "Verdant Inc."),
        (f"{TARGET}, a Delaware corporation (“Quill”), {BUYER}, an Irish company (“Harbor”), and Acorn Acquisition Corp., a Delaware corporation and wholly owned subsidiary of Harbor (“Acorn”)", "Acorn shall be merged with and into Quill.", TARGET, BUYER),
        (f"{TARGET}, a Delaware corporation (“Quill”), {BUYER}, an Irish company (“Harbor”), and Acorn Merger Sub, Inc., a Delaware corporation (“Acorn”)", "Acorn shall be merged with and into Quill.", TARGET, BUYER),
        (f"{BUYER}, an Irish company (“Harbor”), Project Comet, Inc., a Delaware corporation and a subsidiary of {BUYER} (“Comet”), and {TARGET}, a Delaware corporation (“Quill”)", "Comet shall be merged with and into Quill.", TARGET, BUYER),
        (PARTIES.replace("“", '"').replace("”", '"'), MERGER, TARGET, BUYER),
        (PARTIES.replace("“", "“ ").replace("”", " ”"), MERGER, TARGET, BUYER),
    ],
)  # fmt: skip
def test_parties_to_an_agreement(parties, merger, target, acquirer):
    assert picked(terms(agreement(CASH, parties=parties, merger=merger)), "target", "acquirer") == (target, acquirer)


@pytest.mark.parametrize(
    "document",
    [
        report(SIGNED),
        report(f"On May 4, 2025, {BUYER} (the “Company”) entered into an Agreement and Plan of Merger with {TARGET}, a Delaware corporation (“Quill”), and Heron, Inc., a Delaware corporation and wholly owned subsidiary of the Company (“Purchaser”). Purchaser will merge with and into Quill."),
        report(f"On May 4, 2025, {TARGET} (“Quill” or the “Company”) entered into an Agreement and Plan of Merger with {BUYER}, an Irish company (“Harbor”), and Heron, Inc., a wholly-owned subsidiary of Harbor (“Merger Sub”)."),
        report(f"On May 4, 2025, {BUYER} (“Harbor”) completed its acquisition of {TARGET} (“Quill”). Harbor, an Irish company, and Quill, a Delaware corporation, had entered into a Merger Agreement."),
        f"Harbor to Acquire Quill\nDUBLIN, May 4, 2025 /PRNewswire/ -- {BUYER} (NYSE: HRB) and {TARGET} (Nasdaq: QUIL) today announced a definitive agreement under which Harbor will acquire Quill for $12.50 per share in cash.",
        f"Quill to Be Acquired by Harbor\nBOSTON--(BUSINESS WIRE)--{TARGET} (Nasdaq: QUIL), a clinical-stage company, today announced that it has entered into a merger agreement with {BUYER} (NYSE: HRB).",
        report(f"{BUYER} (“Harbor,” “we” or “our”) entered into an Agreement and Plan of Merger with Heron Corp., a subsidiary of Harbor (“Merger Sub”), {TARGET} (“Quill”), and Agency LLC, a Utah company, as the representative of the holders."),
        f"{BUYER} (NYSE: HRB) today announced the completion of Harbor's tender offer for all shares of {TARGET}’s (Nasdaq: QUIL) stock. Harbor has acquired Quill.",
        recommendation(OFFER),
        f"SCHEDULE 14A\nProxy Statement\nYou are invited to a special meeting of {COMPANY}, to adopt the Agreement and Plan of Merger among the Company, {BUYER} (“Parent”) and {SUB}. {MERGER}",
    ],
)  # fmt: skip
def test_parties_in_a_description(document):
    assert picked(terms(document), "target", "acquirer") == (TARGET, BUYER)


@pytest.mark.parametrize(
    ("clauses", "cash", "stock", "ratio"),
    [
        (CASH, 12.5, False, None),
        (f"{RECEIVE} cash in an amount equal to Twelve Dollars and Fifty Cents ($12.50).", 12.5, False, None),
        (f"{CONVERTED} and shall thereafter represent the right to receive US$12.50.", 12.5, False, None),
        (f"“Per Share Price” means $12.50 in cash. {RECEIVE} the Per Share Price.", 12.5, False, None),
        (f"{RECEIVE} the Merger Consideration. “Merger Consideration” means the Cash Amount. “Cash Amount” shall mean $12.50.", 12.5, False, None),
        (f"Each share of common stock of Merger Sub shall be converted into one validly issued share of the Surviving Corporation. {CASH}", 12.5, False, None),
        (f"Each share of Series A Preferred Stock shall be converted into the right to receive $1,000.00. {CASH}", 12.5, False, None),
        (f"Each Option to buy shares at $3.10 shall be cancelled in exchange for the right to receive $9.40. {CASH}", 12.5, False, None),
        ("Each Share (including each Restricted Share), other than Shares held by Merger Sub, shall be converted into the right to receive $12.50.", 12.5, False, None),
        ("Each Share issued and outstanding (other than Shares cancelled under Section 2.1(b)) shall be converted automatically into, in accordance with Section 2.2, the right to receive $12.50.", 12.5, False, None),
        ("Each Share shall cease to be outstanding and shall be cancelled and extinguished and automatically converted into the right to receive cash in an amount equal to $12.50.", 12.5, False, None),
        (f"{RECEIVE} 0.4125 (the “Exchange Ratio”) shares of Parent Common Stock, par value $0.10 per share.", None, True, 0.4125),
        (f"{CONVERTED} 0.4125 of a validly issued share of common stock, $1.00 par value, of Parent.", None, True, 0.4125),
        (f"{RECEIVE} a number of Parent Shares equal to the Exchange Ratio. “Exchange Ratio” means 1.275.", None, True, 1.275),
        (f"{RECEIVE} (i) $12.50 in cash and (ii) 0.0776 shares of common stock of Parent.", 12.5, True, 0.0776),
        (f"{RECEIVE} the following consideration: (i) $12.50 in cash. (ii) 2.5 Parent ADSs.", 12.5, True, 2.5),
        (f"{RECEIVE}, at the election of the holder: (i) for each Share with a Cash Election, $12.50; or (ii) for each Share with a Stock Election, 1.6839 shares of Parent Common Stock.", 12.5, True, 1.6839),
        (f"{RECEIVE} a number of shares of Parent Common Stock equal to the Exchange Ratio. “Exchange Ratio” means the quotient of $40.00 divided by the Parent Stock Price.", None, True, None),
        (f"{RECEIVE} one (1) share of Parent Common Stock.", None, True, 1),
        (f"{CASH} The reference to “$12.50” in Section 2.1 is hereby replaced with “$14.00”.", 14, False, None),
        (f"{RECEIVE} $12.50 in cash (the “Per Share Merger Consideration”), and each share of Parent Common Stock shall remain outstanding.", 12.5, False, None),
        (f"As originally executed, the Agreement said this: {CASH} Each Share will instead be converted into the right to receive $14.00.", 14, False, None),
        (f"{CASH} Under the Amendment, each Share shall be converted into the right to receive $14.00.", 14, False, None),
        (f"{CASH} The Amendment, among other things, (i) increases the cash consideration to $14.00 per share.", 14, False, None),
        (f"{CASH} Under the Amendment, the price becomes $14.00 per share.", None, False, None),
        (f"{CASH} The Amendment increases the Termination Fee to $20 million.", 12.5, False, None),
        (f"{RECEIVE} 41 ________________ $12.50 in cash.", 12.5, False, None),
        (f"{CONVERTED} the right\fto receive $12.50 in cash.", 12.5, False, None),
    ],
)  # fmt: skip
def test_consideration(clauses, cash, stock, ratio):
    assert picked(terms(agreement(clauses)), "cash_per_share", "has_stock", "exchange_ratio") == (cash, stock, ratio)


@pytest.mark.parametrize(
    ("clauses", "has_cvr", "most"),
    [
        (f"{PLUS}.", True, None),
        (f"{PLUS} to receive up to $4.00 in cash.", True, 4),
        (f"{PLUS}, which represents the right to receive a contingent payment of $2.00.", True, 2),
        (f"{PLUS} to receive $1.25 per CVR on approval and $1.75 per CVR on launch.", True, 3),
        (f"{PLUS} to receive $2.00 on approval by 2027, or $1.00 on approval by 2028.", True, 2),
        (f"{PLUS} to receive $2.00 if approved by 2027, or, if approved later, $1.00.", True, 2),
        (f"{PLUS}, for total consideration of up to $16.50 per share. Each CVR pays up to $4.00.", True, 4),
        (f"{PLUS}. Each CVR pays up to an aggregate of $6.00, being up to $2.00 on approval and up to $4.00 on sales of $500 million.", True, 6),
        (f"{PLUS}. “Milestone 1 Payment” means $1.00. “Milestone 2 Payment” means $2.50.", True, 3.5),
        (f"{PLUS}. “Milestone Payment” means (a) for the first Milestone, $1.00 and (b) for the second Milestone, $2.50.", True, 3.5),
        (f"{RECEIVE} $12.50 in cash, plus two contingent value rights (each, a “CVR”), each of which represents the right to receive $0.50.", True, 1),
        (f"{CASH} Parent acquired Old Co. in 2019 for cash and one CVR of up to $9.00.", False, None),
        (f"{RECEIVE} $12.50 in cash from CVR Energy.", False, None),
        (f"{PLUS}. Each CVR pays (i) $2.00 upon approval and (ii) up to $3.00 upon sales milestones.", True, 5),
        (f"{PLUS}. Each CVR pays up to $3.00 upon sales milestones and $2.00 upon approval.", True, 5),
        (f"{PLUS}. Each CVR pays $2.00 upon approval. Holders will receive a further $3.00 if sales reach $500 million.", True, 5),
        (f"{PLUS}. Each CVR pays $2.00 upon approval. The holder will also be entitled to $1.00 on launch.", True, 3),
        (f"{PLUS}. Each CVR pays $2.00 upon approval. Each CVR pays up to $3.00 upon sales.", True, None),
        (f"{PLUS} of $2.00. The CVR gives holders an additional $2.00 upon approval.", True, None),
        (f"{PLUS} to receive $2.00 on approval and $3.00 on launch, for a total of $5.00.", True, 5),
        (f"{PLUS} to receive $2.00 on approval by 2027, or $1.00 by 2028, and $3.00 on launch.", True, 5),
        (f"{PLUS}. “Milestone Payment” means (a) if the Milestone is achieved by 2028, $5.00 and (b) if the Milestone is achieved thereafter, $2.00.", True, 5),
        (f"{PLUS}. Management estimates that each CVR will pay between $0.05 and $0.19.", True, None),
        (f"{PLUS} to receive $0.50 on approval and 80% of the net proceeds of any licence.", True, None),
        (f"{PLUS} to receive $1.50. The Amendment increases the payment under each CVR from $1.50 to $2.25.", True, 2.25),
        (f"{CASH} In addition, stockholders will be issued a CVR for every share, worth as much as $4.00.", True, 4),
        (f"{CASH} A CVR attaches to every share.", None, None),
        (f"{RECEIVE} $12.50 in cash, without interest, and no contingent value right (a “CVR”) or other consideration.", False, None),
        (f"{CASH} Holders will not receive any CVRs.", False, None),
        ("The parties shall cooperate.", None, None),
    ],
)  # fmt: skip
def test_contingent_value_rights(clauses, has_cvr, most):
    assert picked(terms(agreement(clauses)), "has_cvr", "cvr_max_per_share") == (has_cvr, most)


REVERSE = "Parent shall pay to the Company a fee of $90,000,000 (the “Parent Termination Fee”)."


@pytest.mark.parametrize(
    ("clauses", "millions"),
    [
        (f"{PAYS} a termination fee of $20 million.", 20),
        (f"{PAYS} the sum of $20,000,000 by wire transfer.", 20),
        (f"{PAYS} a fee of $20,000,000 in cash. {REVERSE}", 20),
        (f"{REVERSE} {PAYS} $20,000,000.00 (the “Company Termination Payment”).", 20),
        (f"{PAYS} Twenty Million Dollars ($20,000,000) (the “Termination Fee”).", 20),
        (f"{PAYS} a termination fee of twenty million five hundred thousand dollars.", 20.5),
        (f"{PAYS} an amount equal to $20,000,000 (such amount, the “Break-Up Fee”).", 20),
        (f"{PAYS} the Termination Fee. The Termination Fee shall be $20,000,000.", 20),
        ("“Company Termination Fee” means $20,000,000. “Parent Termination Fee” means $90,000,000.", 20),
        ("“Company Termination Fee” means $20,000,000; “Parent Termination Fee” means $90,000,000; “Threshold” means $99,000,000.", 20),
        ("“Quill Termination Fee” means $20,000,000. “Harbor Termination Fee” means $90,000,000.", 20),
        ("“Termination Fee” means $20,000,000. “Reverse Termination Fee” means $90,000,000.", 20),
        ("“Termination Fee” means $9,000,000 if this Agreement ends in the Go-Shop Period, and otherwise $20,000,000.", 20),
        ("“Company Termination Fee” means $20,000,000, except that it means $9,000,000 for an Excluded Party.", 20),
        (f"{PAYS} a termination fee of $9,000,000 in the Go-Shop Period, or $20,000,000 in all other cases.", 20),
        (f"{PAYS} its expenses, not to exceed $3,000,000, which are credited against any Termination Fee.", None),
        (f"{PAYS} a termination fee of $20,000,000, and Parent shall pay the Company a termination fee of $40,000,000.", 20),
        ("Parent will be required to pay the Company a termination fee of $90 million.", None),
        ("The Company will be entitled to receive a termination fee of $90 million from Parent.", None),
        ("A termination fee of $20 million is payable by the Company, and a termination fee of $40 million is payable by Parent.", 20),
        (f"{PAYS} a $20.0 million termination fee, or about 3% of the equity value of $650 million.", 20),
        (f"{PAYS} the Termination Fee. No Contract has a termination fee in excess of $500,000.", None),
        ("The Company will owe Parent a termination fee of $18.0 million. Parent will owe the Company a termination fee of $45.0 million.", 18),
        ("A termination fee of $12,500,000 is payable to Parent. A termination fee of $30,000,000 is payable to the Company.", 12.5),
        ("Parent will be entitled to a termination fee of $20 million. The Company will be entitled to a termination fee of $50 million from Parent.", 20),
        (f"{PAYS} a termination fee of $20 million, and a termination fee of $50 million will be due from Parent.", 20),
        ("The Company shall, within two days, pay the Termination Fee. Parent shall pay the Special Termination Fee. “Termination Fee” means $20,000,000. “Special Termination Fee” means $90,000,000.", 20),
        ("Parent shall pay the Termination Fee. “Termination Fee” means $90,000,000.", None),
        ("There is a termination fee of $20 million. In other cases there is a termination fee of $50 million.", None),
        ("Termination fees of $20 million and $50 million are payable by the Company and Parent, respectively.", None),
        (f"The Company paid Oldco Inc. a termination fee of $60 million. {PAYS} a termination fee of $25 million.", 25),
        (f"{PAYS} a termination fee of $20 million less any amount paid by Parent.", 20),
        ("If the Company receives a Superior Proposal and terminates, a termination fee of $20 million applies.", 20),
        (f"Parent proposed a termination fee of $60 million payable by the Company. {PAYS} a termination fee of $25 million.", 25),
        (f"{PAYS} a termination fee of $40 million. The Amendment reduces the termination fee to $30 million.", 30),
        ("The Amendment raises the termination fee payable by the Company from $40 million to $52 million.", 52),
        ("“Termination Fee” means $20,000,000. Parent shall pay the Regulatory Termination Fee of $90,000,000.", 20),
        ("“Termination Fee” means $20,000,000. The Company shall pay its advisor a fee of $31,000,000.", 20),
    ],
)  # fmt: skip
def test_termination_fee(clauses, millions):
    assert terms(agreement(CASH, clauses)).get("termination_fee") == (millions and millions * 1e6)


def test_a_fee_as_a_percentage_is_no_amount():
    found = terms(agreement(f"{PAYS} a termination fee equal to 3.5% of the aggregate Merger Consideration."))
    assert picked(found, "termination_fee", "termination_fee_share") == (None, 0.035)


@pytest.mark.parametrize(
    ("sentence", "has_mae"),
    [
        ("The Merger is conditioned on the absence of a material adverse effect on the Company.", True),
        ("No Company Material Adverse Effect shall have occurred.", True),
        ("The obligations of Parent are not subject to any condition regarding a Material Adverse Effect.", None),
        ("The Merger Agreement has no material adverse effect condition.", None),
        ("The Merger is not subject to financing, but requires that there be no Material Adverse Effect.", True),
        ("The Merger is not subject to a financing condition and is conditioned on no Material Adverse Effect.", True),
        ("Any delay could have a material adverse effect on our business.", None),
    ],
)
def test_mae(sentence, has_mae):
    assert terms(report(SIGNED, sentence)).get("has_mae") is has_mae
