"""From a cue to checked clauses: retrieved, generated or templated."""
