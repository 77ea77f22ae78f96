"""File and text formats: scripts, archives, JSON, and values formatted for a reader."""
