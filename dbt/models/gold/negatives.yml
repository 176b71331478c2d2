version: 2

models:
  - name: negatives
    description: Searches that found nothing (not_found) or had nothing to search (not_covered), with their coverage.
    columns:
      - {name: status, description: "not_found, or not_covered if no page was in scope."}
      - {name: query, description: "What was searched for."}
      - {name: filters, description: "The search's filters, as JSON."}
      - {name: as_of, description: "The date as of which it was made."}
      - {name: known_at, description: "The moment of the store that was searched, if it was not the latest."}
      - {name: searched_at, description: "When it was made."}
      - {name: stage, description: "The last stage of the search that ran."}
      - {name: documents, description: "How many documents were in scope."}
      - {name: pages, description: "How many pages those documents have."}
      - {name: doc_ids, description: "The documents that were in scope."}
