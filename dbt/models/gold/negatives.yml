version: 2

models:
  - name: negatives
    description: Searches that found nothing (not_found) or had nothing to search (not_covered), with their coverage.
