"""Every result of the thesis and the slides that can be regenerated; see docs/reproduction.md."""
