"""The OpenAPI schemas that come from the rule systems' types. A new system adds nothing here."""
