version: 2

models:
  - name: trial_changes
    description: Each change to a study's status, enrolment, primary completion or results, with both of its captures.
    columns:
      - {name: trial_key, description: "The study, in dim_trial."}
  - name: fact_catalyst
    description: One row for each readout, FDA date and loss of exclusivity, as it was last stated. Past ones stay.
    columns:
      - {name: trial_key, description: "The study, in dim_trial."}
      - {name: expected_date, description: "The day by which it is expected: of a range, the last."}
      - {name: source_url, description: "Where the original can be found or, for a file with no address, its hash as a URN."}
      - {name: content_hash, description: "The SHA-256 of the file that gives the date."}
      - {name: basis, description: "Whose date it is: agency (the FDA's, as the company reports it), guidance, books or registry."}
  - name: holdings
    description: One row for each ticker in your latest list of holdings. An undated list applies on every date.
    columns:
      - {name: shares, description: "How many are held, in all accounts. Negative for a short position."}
      - {name: held_on, description: "The list's date. Null if it has none."}
      - {name: name, description: "The list's file."}
