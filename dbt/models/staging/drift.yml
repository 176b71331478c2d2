version: 2

models:
  - name: stg_comparisons
    description: Each report, with those that it is compared with and their exhibits.
  - name: stg_compared_pages
    description: The pages of those documents, with their Items and headings.
    columns:
      - {name: source_id, description: "The report, or its exhibit, that holds the text."}
      - {name: spans, description: "The Items on the page, as JSON."}
      - {name: headings, description: "Where the page's headings start, as JSON."}
