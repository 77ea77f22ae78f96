"""Measures Rouleau against its speed targets. docs/performance.md has the method."""
