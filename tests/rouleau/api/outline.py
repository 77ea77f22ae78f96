"""An OpenAPI document reduced to what programs depend on, for comparing two releases.

To freeze a release: `python -m tests.rouleau.api.outline < openapi.json > outline.json`.
"""

import json
import sys
from collections import defaultdict

REQUIRED = "required"


def outline(document, names=None):
    """For each operation and schema: `{place: facts}`, such as `{".by.id": {"string", REQUIRED}}`.

    A reference to one of `names` is a fact. Any other is followed, so a new name changes nothing.
    """
    components = document["components"]
    names = components["schemas"].keys() if names is None else names

    def walk(facts, place, schema):
        if name := schema.get("$ref", "").rpartition("/")[2]:
            if name in names:
                facts[place].add(f"#{name}")
            else:
                walk(facts, place, components["schemas"][name])
        facts[place].update([schema["type"]] if "type" in schema else [])
        facts[place].update(f"={value}" for value in schema.get("enum", ()))
        facts[place].update([f"={schema['const']}"] if "const" in schema else [])
        for member in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
            walk(facts, place, member)
        for field, inner in schema.get("properties", {}).items():
            walk(facts, f"{place}.{field}", inner)
        for field in schema.get("required", ()):
            facts[f"{place}.{field}"].add(REQUIRED)
        for key, step in (("items", "[]"), ("additionalProperties", "{}")):
            if schema.get(key) and isinstance(schema[key], dict):
                walk(facts, place + step, schema[key])

    def walk_message(facts, place, message):
        facts[place].update(message.get("headers", ()))
        for media_type, content in message.get("content", {}).items():
            facts[place].add(media_type)
            walk(facts, place, content.get("schema", {}))

    found = defaultdict(lambda: defaultdict(set))
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            facts = found[f"{method.upper()} {path}"]
            facts["id"].add(operation["operationId"])
            facts["security"].update(*operation.get("security", ()))
            for parameter in operation.get("parameters", ()):
                place = f"request.{parameter['in']}:{parameter['name']}"
                facts[place].update([REQUIRED] if parameter["required"] else [])
                walk(facts, place, parameter["schema"])
            walk_message(facts, "request", operation.get("requestBody", {}))
            for status, response in operation["responses"].items():
                walk_message(facts, status, response)
    for status, response in components["responses"].items():
        walk_message(found[f"refusal {status}"], "", response)
    for name in names & components["schemas"].keys():
        walk(found[f"#{name}"], "", components["schemas"][name])
    return found


if __name__ == "__main__":
    lines = (
        f"{json.dumps(name)}: {json.dumps({at: sorted(some) for at, some in places.items()})}"
        for name, places in sorted(outline(json.load(sys.stdin)).items())
    )
    print("{", ",\n".join(lines), "}", sep="\n")
