version: 2

models:
  - name: page_conditions
    description: The pages that were read by OCR, and those with no readable text. It is quicker to ask than `pages`.
    columns:
      - {name: gap, description: "blank, scanned (and OCR is not installed), illegible, garbled or damaged."}
