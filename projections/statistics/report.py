"""Tallies, as people read them: success rates, luck, pools, dice and game sessions."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from math import sqrt

from domain.dice.chances import ratio
from domain.json import Json
from projections.sheets.views import NO_CHARACTER, WorldView
from projections.statistics.fairness import fairness
from projections.statistics.tallies import OUTSIDE, Counts, Tallies, Tally, tally_of


def merged(blocks: Iterable[Tallies]) -> Tallies:
    tallies: Tallies = {}
    for block in blocks:
        for session, tally in block.items():
            tally_of(tallies, session).extend(tally)
    return dict(sorted(tallies.items()))


def report(view: WorldView, tallies: Tallies, sessions: list[Json]) -> Json:
    system, language = view.system, view.world.campaign.language
    seen = [one for one in view.characters if view.disclosures is None or one.kind == "pc"]
    pools = [gauge.name for gauge in system.gauges if not (gauge.is_health or gauge.is_budget)]
    shared = [gauge.name for gauge in system.campaign_gauges]
    whole = Tally()
    titles = {session["session"]: session["title"] for session in sessions}
    by_session = []
    for number, tally in tallies.items():
        whole.extend(tally)
        characters = {
            one.id: _figures(tally.counts[one.id], pools) for one in seen if one.id in tally.counts
        }
        if number != OUTSIDE or characters or NO_CHARACTER in tally.counts:
            by_session.append(
                {
                    "session": number or None,
                    "title": titles.get(number),
                    "characters": characters,
                    "table": _flows(tally.counts.get(NO_CHARACTER, {}), shared),
                }
            )
    labels = {gauge.name: gauge.label for gauge in system.gauges if not gauge.is_budget}
    labels |= {gauge.name: gauge.label for gauge in system.campaign_gauges}
    return {
        "gauges": {name: label.say(language) for name, label in labels.items()},
        "characters": {
            one.id: {"name": one.name, "kind": one.kind}
            | _figures(whole.counts.get(one.id, {}), pools)
            for one in seen
            if one.id in whole.counts or (one.kind == "pc" and not one.retired)
        },
        "table": _flows(whole.counts.get(NO_CHARACTER, {}), shared),
        "sessions": by_session,
        "dice": sorted(
            (_die(kind, faces, view) for kind, faces in whole.faces.items()),
            key=lambda die: (die["sides"], die["first"], die["source"] == "entered"),
        ),
    }


def _figures(counts: Counts, pools: list[str]) -> Json:
    successes, failures = counts.get("successes", 0), counts.get("failures", 0)
    return {
        "rolls": counts.get("rolls", 0),
        "successes": successes,
        "failures": failures,
        "success_rate": successes / (successes + failures) if successes or failures else None,
        "outcomes": _details(counts, "outcome"),
        "luck": _luck(counts),
        **_flows(counts, pools),
        **{key: counts.get(key, 0) for key in ("damage_dealt", "damage_taken", "healed")},
    }


def _luck(counts: Counts) -> Json | None:
    """Successes against the sum of the exact chances, over the rolls whose chance is known."""
    chances = [(Fraction(chance), times) for chance, times in _details(counts, "chance").items()]
    if not chances:
        return None
    expected = sum((chance * times for chance, times in chances), Fraction())
    variance = sum(chance * (1 - chance) * times for chance, times in chances)
    successes = counts.get("weighed_successes", 0)
    difference = float(successes - expected)
    return {
        "rolls": sum(times for _, times in chances),
        "successes": successes,
        "expected": float(expected),
        "expected_exact": ratio(expected),
        "difference": difference,
        "z": difference / deviation if (deviation := sqrt(variance)) else None,
    }


def _flows(counts: Counts, pools: list[str]) -> Json:
    return {
        way: {pool: counts.get(f"{way}:{pool}", 0) for pool in pools} for way in ("spent", "gained")
    }


def _details(counts: Counts, word: str) -> Counts:
    found = (key for key in sorted(counts) if key.startswith(f"{word}:"))
    return {key.partition(":")[2]: counts[key] for key in found}


def _die(kind: str, counted: dict[int, int], view: WorldView) -> Json:
    *numbers, source = kind.split("/")
    sides, first = map(int, numbers)
    faces = [counted.get(face, 0) for face in range(first, first + sides)]
    return {
        "die": f"d{sides}",
        "sides": sides,
        "first": first,
        "source": source,
        "rolls": sum(faces),
        "faces": faces,
        "fairness": fairness(faces, view.world.campaign.language),
    }
