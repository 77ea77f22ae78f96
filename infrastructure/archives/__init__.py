"""Checking records that come from elsewhere: their hashes, their dice, and their sense."""
