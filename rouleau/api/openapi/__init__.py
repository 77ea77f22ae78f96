"""The API's description of itself, made from the same types that check its input."""
