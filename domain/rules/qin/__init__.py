"""Qin: heroes of the Warring States, two dice called Yin and Yang, and a pool of Chi."""

from domain.rules.qin.system import Qin

SYSTEM = Qin()
