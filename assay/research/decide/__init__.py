"""`assay decide`: moves, their arithmetic, the skeptics and the memo. `call` puts them together."""
