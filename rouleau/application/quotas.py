"""What a host allows a campaign: to be played at all, to grow, and to be forked."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from domain.errors import Frozen, OverQuota
from domain.language.text import Text
from infrastructure.campaigns import CampaignRow
from rouleau.settings import wrong_setting

MEBIBYTE = 2**20

_FROZEN = Text(
    fr="L'hébergeur a gelé cette campagne : on peut la lire, l'exporter ou l'effacer, mais ni y "
    "jouer ni en faire une branche.",
    en="The host has frozen this campaign: it can be read, exported or erased, but neither "
    "played nor forked.",
)
_FULL = Text(
    fr="Cette campagne a atteint son quota de {quota} Mio : demandez plus de place à l'hébergeur. "
    "On peut toujours la lire, l'exporter ou l'effacer.",
    en="This campaign has reached its quota of {quota} MiB: ask the host for more room. It can "
    "still be read, exported or erased.",
)
_TOO_LARGE_A_COPY = Text(
    fr="Cette campagne ne tient pas dans le quota de {quota} Mio fixé par l'hébergeur.",
    en="This campaign does not fit in the host's quota of {quota} MiB.",
)
_NO_MORE_FORKS = Text(
    fr="L'hébergeur permet {most} {most|branche|branches} par campagne, en comptant les branches "
    "de branches, et cette limite est atteinte.",
    en="The host allows {most} {most|fork|forks} of a campaign, forks of forks included, and "
    "that limit is reached.",
)
_A_SIZE = Text(fr="un nombre de Mio, ou 0", en="a number of MiB, or 0")
_A_COUNT = Text(fr="un nombre entier", en="a whole number")


class Quotas(NamedTuple):
    """The server's own. None is no limit, and a campaign's `quota_mb` comes before this one."""

    quota_mb: float | None = None
    max_forks: int | None = None

    @classmethod
    def read(cls) -> Quotas:
        """Not with the server's settings: the command line obeys these two as well."""
        quota = _setting("ROULEAU_QUOTA_MB", r"[0-9]{1,9}(\.[0-9]+)?", _A_SIZE)
        forks = _setting("ROULEAU_MAX_FORKS", "[0-9]{1,9}", _A_COUNT)
        return cls(float(quota or 0) or None, int(forks) if forks else None)

    def require_writable(self, campaign: CampaignRow, size: int) -> None:
        """The entry that fills a campaign is taken, since its size is known only once decided."""
        if campaign.frozen:
            raise Frozen(_FROZEN())
        self._require_room(campaign, size, _FULL)

    def require_copy_fits(self, campaign: CampaignRow, size: int) -> None:
        self._require_room(campaign, size, _TOO_LARGE_A_COPY)

    def require_room_for_fork(self, forks: int) -> None:
        if self.max_forks is not None and forks >= self.max_forks:
            raise OverQuota(_NO_MORE_FORKS(most=self.max_forks))

    def _require_room(self, campaign: CampaignRow, size: int, refusal: Text) -> None:
        quota = self.quota_mb if campaign.quota_mb is None else campaign.quota_mb
        if quota is not None and size >= quota * MEBIBYTE:
            written = f"{quota:.9g}"
            raise OverQuota(refusal(quota=Text(fr=written.replace(".", ","), en=written)()))


def _setting(name: str, pattern: str, expected: Text) -> str:
    value = os.environ.get(name, "").strip()
    if value and not re.fullmatch(pattern, value):
        raise wrong_setting(name, value, expected)
    return value
