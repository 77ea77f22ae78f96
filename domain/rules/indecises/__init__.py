"""Les Règles Indécises: a d100, action points, seven states of health, and Destiny."""

from domain.rules.indecises.system import Indecises

SYSTEM = Indecises()
