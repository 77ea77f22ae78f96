"""Redaction: blanking a person's words in stored records, while the hash chain stays as it is."""
