"""Prints, as JSON, how the generated client reads a campaign: `reading.py URL CAMPAIGN TOKEN`."""

import json
import sys

import attrs
from rouleau_client import AuthenticatedClient
from rouleau_client.api.play import list_entries
from rouleau_client.api.review import get_series, get_stats, list_sessions
from rouleau_client.api.sheets import get_state

url, campaign, token = sys.argv[1:]
client = AuthenticatedClient(url, token)
classes, untyped = set(), set()


def visit(value):
    if isinstance(value, list):
        for item in value:
            visit(item)
    elif attrs.has(type(value)):
        fields = attrs.asdict(value, recurse=False)
        others = fields.pop("additional_properties", {})
        classes.add(type(value).__name__)
        # A class with no field of its own is a map.
        if fields or type(value).__name__.endswith("Result"):
            untyped.update(f"{type(value).__name__}.{key}" for key in others)
        visit([*fields.values(), *others.values()])


visit(list_entries.sync(campaign, client=client, limit=1000))
for route in (get_state, get_stats, get_series, list_sessions):
    visit(route.sync(campaign, client=client))
print(json.dumps({"classes": sorted(classes), "untyped": sorted(untyped)}))
