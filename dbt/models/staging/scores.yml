version: 2

models:
  - name: stg_share_figures
    description: Each version of each share count, each reported split, and each balance sheet's date.
    columns:
      - {name: day, description: "The date of the count, the split or the balance sheet."}
  - name: stg_exit_filings
    description: Each company's filings, among which its exit is looked for. A row with no form is a deal from a person's table.
  - name: stg_fit_days
    description: Models are fitted again each quarter, on the first day on which a report closes a window.
    columns:
      - {name: day, description: "The day of the fit."}
  - name: stg_examples
    description: The labelled company-quarters that the fits so far could have learned from.
