version: 2

models:
  - name: notes
    description: Each note to the statements, and each sub-note with a topic, with its text. One row for each of its topics.
    columns:
      - {name: first_page, description: "The physical page on which it starts."}
      - {name: last_page, description: "The physical page on which it ends."}
  - name: note_amounts
    description: The amounts and shares in the notes on tax, litigation, contingencies, concentration and debt.
  - name: subsequent_events
    description: What the notes say happened between the balance sheet's date and the report.
  - name: going_concern
    description: What each report, release or prospectus concludes about substantial doubt, if anything.
  - name: runway_guidance
    description: How long management says that the cash will last, beside the runway computed on the same day.
    columns:
      - {name: runs_out_on, description: "The balance sheet's date plus the computed runway."}
      - {name: ttm_runs_out_on, description: "The same, at the burn of the last four quarters."}
      - name: gap_months
        description: >-
          How far the guidance lies beyond `runs_out_on`: 0 if that day is within its range, and negative if the
          guidance is the shorter. Null if it cannot be told.
