from domain.aggregate import Aggregate
from domain.state import AnyCharacter


class Character(Aggregate[AnyCharacter]):
    """A stream `character/<id>`. It stays, with no state, when its creation is undone."""
