"""Rosters: characters in a spreadsheet, with columns derived from a sheet's types and labels."""
