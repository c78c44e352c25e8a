"""Plots. Each loads matplotlib only when it is called."""
