version: 2

models:
  - name: drift
    description: Each sentence of risk factors and MD&A that a report added, removed or reworded, with its citations.
    columns:
      - {name: new_doc_id, description: "The newer report."}
  - name: section_similarity
    description: How alike each report's risk factors and MD&A are to those of the report that it is compared with.
    columns:
      - {name: new_doc_id, description: "The newer report."}
