from typing import Any

Json = dict[str, Any]
"""A JSON object, as Python holds it."""
