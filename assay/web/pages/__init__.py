"""One module for each part of the workbench. Each has a `router`."""
