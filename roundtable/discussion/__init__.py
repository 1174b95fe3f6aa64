"""The team discussion: a proposer, a critic and an integrator work out a proposal."""
