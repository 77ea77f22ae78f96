"""What can be wrong with a campaign's records, each under a stable name."""

from __future__ import annotations

from enum import Enum

from domain.errors import BadArchive
from domain.language.text import Phrase, Text

_AT = Text(
    fr="Entrée {seq}[, ligne {line}] : {why}.",
    en="Entry {seq}[, line {line}]: {why}.",
)


class Cause(Enum):
    UNREADABLE = Text(
        fr="elle est illisible, l'archive a été coupée ou modifiée[ ({what})]",
        en="it is unreadable, so the archive was cut or changed[ ({what})]",
    )
    NEWER = Text(
        fr="elle vient d'une version plus récente ({what}), mettez Rouleau à jour",
        en="it comes from a newer release ({what}), so upgrade Rouleau",
    )
    CUT = Text(
        fr="elle manque, l'archive est tronquée et devrait aller jusqu'à l'entrée {what}",
        en="it is missing, so the archive was cut short of its last entry, {what}",
    )
    ORDER = Text(
        fr="l'entrée {what} est à sa place, des lignes ont été retirées, ajoutées ou déplacées",
        en="entry {what} stands in its place, so lines were removed, added or reordered",
    )
    HEADER = Text(
        fr="elle contredit l'en-tête ({what}), l'archive a été modifiée",
        en="it disagrees with the header ({what}), so the archive was changed",
    )
    HASH = Text(
        fr="son empreinte ne correspond pas à son contenu, elle a été modifiée",
        en="its hash does not match its content, so it was changed",
    )
    COMMITMENT = Text(
        fr="le secret de ses dés n'est pas celui qui avait été promis[ pour l'entrée {what}]",
        en="the secret of its dice is not the one committed to[ for entry {what}]",
    )
    PROOF = Text(
        fr="sa preuve manque, ou ne porte sur aucun dé du serveur",
        en="its proof is missing, or is for no server die",
    )
    DIE = Text(
        fr="le dé « {what} » n'est pas celui qui a été tiré",
        en="the die “{what}” is not the one that was drawn",
    )
    REVEAL = Text(
        fr="ce qu'elle révèle de l'entrée {what} n'est pas ce qui était caché",
        en="what it reveals of entry {what} is not what was hidden",
    )
    TWO_FACED = Text(
        fr="ce que voit la table contredit la partie scellée ({what})",
        en="what the table sees disagrees with the sealed part ({what})",
    )
    REDACTION = Text(
        fr="son texte a été modifié, et aucun caviardage du journal n'en répond",
        en="its text was changed, and no redaction in the log accounts for that",
    )
    UNKNOWN = Text(
        fr="cette version de Rouleau ne connaît pas « {what} », essayez-en une plus récente",
        en="this release of Rouleau does not know “{what}”, so try a newer one",
    )
    SENSELESS = Text(
        fr="aucune partie n'a pu l'écrire ainsi[ ({what})]",
        en="no game could have recorded it like this[ ({what})]",
    )


class Fault(Exception):
    """Whoever goes through the records knows which one is at fault."""

    def __init__(self, cause: Cause, what: object = None) -> None:
        super().__init__(cause.name, what)
        self.cause, self.what = cause, what

    def at(self, seq: int, line: int | None = None) -> BadArchive:
        why: Phrase = self.cause.value(what=self.what)
        place = {"seq": seq} | ({"line": line} if line else {})
        return BadArchive(_AT(seq=seq, line=line, why=why), cause=self.cause.name.lower(), **place)


def require(holds: object, cause: Cause, what: object = None) -> None:
    if not holds:
        raise Fault(cause, what)
