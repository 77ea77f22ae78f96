"""Spreadsheet files as grids of text. Nothing here knows what a character is."""
