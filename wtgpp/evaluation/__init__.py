"""Judging partitions: lemma checks and the comparison of heuristics."""
