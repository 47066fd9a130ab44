"""Keys that were laid over one another, and still know where each was written."""

from collections.abc import Collection
from typing import Any

from grader.spec.document import Where

# These have fixed entries, so overriding one entry keeps the others. Any other key is replaced whole.
MERGED = ("defaults", "limits", "credit", "with", "flags")


class Scope:
    """A file's keys under a part's, or the defaults under a case's."""

    def __init__(
        self,
        layers: list[tuple[Where, dict[str, Any]]],
        spoilt: Collection[Where],
        merged: Collection[str] = MERGED,
    ) -> None:
        self._layers, self._spoilt, self._merged = layers, spoilt, merged
        self.where = layers[-1][0]

    def over(self, where: Where, keys: dict[str, Any], displacing: Collection[str] = ()) -> "Scope":
        """Add a layer. If it has any of the `displacing` keys, those beneath it lose all of them."""
        dropped = () if keys.keys().isdisjoint(displacing) else displacing
        layers = [(at, {k: v for k, v in old.items() if k not in dropped}) for at, old in self._layers]
        return Scope([*layers, (where, keys)], self._spoilt, self._merged)

    def inner(self, key: str, merged: Collection[str] = ()) -> "Scope":
        layers = [((*at, key), keys[key]) for at, keys in self._layers if isinstance(keys.get(key), dict)]
        return Scope(layers or [(self.where, {})], self._spoilt, merged)

    def sound(self, key: str) -> bool:
        """Return whether the schema found nothing wrong at, in or around this key."""
        paths = [(*at, key) for at, _ in self._layers]
        return not any(bad[: len(path)] == path or bad == path[:-1] for bad in self._spoilt for path in paths)

    def get(self, key: str, default: Any = None) -> Any:
        values = [keys[key] for _, keys in self._layers if key in keys]
        if not values or not self.sound(key):
            return default
        return {k: v for value in values for k, v in value.items()} if key in self._merged else values[-1]

    def values(self, keys: Collection[str]) -> dict[str, Any]:
        given = {key for _, layer in self._layers for key in layer}
        return {key: self.get(key) for key in keys if key in given and self.sound(key)}

    def raw(self, key: str) -> Any:
        return next((keys[key] for _, keys in reversed(self._layers) if key in keys), None)

    def locate(self, path: Where) -> Where:
        """Return where in the document a path within these keys was written."""
        if not path:
            return self.where
        key, *rest = path
        if key in self._merged and rest:
            return self.inner(str(key)).locate(tuple(rest))
        return next(((*at, *path) for at, keys in reversed(self._layers) if key in keys), self.where)
