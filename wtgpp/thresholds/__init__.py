"""Many thresholds at once: sweeps and hierarchies, and the steps that follow a partition."""
