"""Each asset takes its inputs, calls the library, and returns the result with its metadata."""
