"""Tianmu: two d6, Hope and Fear, and action tokens in place of initiative."""

from domain.rules.tianmu.system import Tianmu

SYSTEM = Tianmu()
