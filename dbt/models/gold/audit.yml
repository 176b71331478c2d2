version: 2

models:
  - name: quarantine
    description: The rows that were kept out of their tables, each with its rule, reason and locator.
  - name: decisions
    description: Who released, rejected, corrected or accepted what, when and why.
  - name: row_counts
    description: How many of each document's rows were kept, duplicates, quarantined or skipped.
