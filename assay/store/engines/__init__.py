"""Where the two maps run: parsing by file, and the metrics by company. Their results go to the same writer."""
