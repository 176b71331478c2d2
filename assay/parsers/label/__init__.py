"""FDA drug labels, as SPL XML or as openFDA's JSON. Each top-level section is a page."""
