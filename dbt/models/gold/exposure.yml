version: 2

models:
  - name: exposure
    description: >
      Each brand's loss of exclusivity, Medicare spending, negotiation status and revenue. It has a row for its holder
      and for each other company that reports its revenue. Rows repeat spending and share lines, so never sum them.
    columns:
      - {name: drug_keys, description: The keys of its active ingredients.}
      - {name: is_holder, description: Whether the company holds the application.}
      - {name: part_b_growth, description: "The change in Part B spending on the year before, as a fraction."}
      - {name: part_d_growth, description: "The change in Part D spending on the year before, as a fraction."}
      - {name: negotiation, description: "selected, discontinued, copy approved, old enough or too new. Null if unknown."}
      - {name: earliest_price_year, description: "The first year in which, by its age alone, a negotiated price could apply."}
      - {name: revenue_line, description: The name of the report's line that holds its revenue.}
      - {name: shared_line, description: Whether that line holds other brands too.}
      - {name: revenue_share, description: That line's fraction of the company's revenue.}
