"""Forms made from the types of commands, so that a new rule system gets its own for free."""
