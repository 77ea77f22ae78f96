"""Reads what people hand to Rouleau, as they really save and type it."""
