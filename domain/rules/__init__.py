"""The rule systems. Each is a package that exposes `SYSTEM`, loaded when first needed."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from domain.language.names import find
from domain.language.text import Text

if TYPE_CHECKING:
    from domain.engine.system import AnySystem

PACKAGES = {
    "qin": "domain.rules.qin",
    "tianmu": "domain.rules.tianmu",
    "indecises": "domain.rules.indecises",
}

_A_SYSTEM = Text(fr="Système de règles", en="Rule system")


def rule_system(name: str) -> AnySystem:
    return _load(PACKAGES.get(name) or PACKAGES[find(_A_SYSTEM, name, PACKAGES)])


@cache
def _load(package: str) -> AnySystem:
    system: AnySystem = import_module(package).SYSTEM
    return system
