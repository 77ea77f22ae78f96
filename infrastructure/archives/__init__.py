"""Checking records that come from elsewhere: their hashes, dice and contents."""
