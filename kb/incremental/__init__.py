"""Incremental inference: unit propagation, and the solver only on the components that changed."""
