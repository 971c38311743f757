"""`ortx run`: reads rows, runs a model on them in batches, and writes one result for each."""
