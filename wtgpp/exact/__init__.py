"""Proofs of optimality: the ILP, dual ascent, reductions and branching."""
