"""Which streams and recipes a consumer wants."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

_RECIPE_HEADER = "tensorfeed.recipe"

Names = str | Sequence[str] | None


def names(given: Names) -> list[str] | None:
    if given is None:
        return None
    return [given] if isinstance(given, str) else list(given)


class Selection:
    """None wants all. In a stream's glob only * and ? are special, as in a recipe."""

    def __init__(self, streams: Names, recipes: Names) -> None:
        globs = names(streams)
        self._globs = globs and [glob.replace("[", "[[]") for glob in globs]
        self._recipes = names(recipes)
        if self._globs == [] or self._recipes == []:
            raise ValueError("streams or recipes is empty; leave it out to read all")

    def rules_out(self, key: bytes | None, headers: Mapping[str, bytes]) -> bool:
        """Judges a Kafka record without its value. What it does not say may fit."""
        recipe = headers.get(_RECIPE_HEADER)
        if recipe is not None and not self._has_recipe(recipe.decode(errors="replace")):
            return True
        return key is not None and not self._has_stream(key.decode(errors="replace"))

    def wants(self, record: Mapping[str, Any]) -> bool:
        return self._has_stream(record["streamId"]) and self._has_recipe(
            record.get("recipe")
        )

    def _has_stream(self, name: str | None) -> bool:
        return self._globs is None or (
            name is not None and any(fnmatchcase(name, glob) for glob in self._globs)
        )

    def _has_recipe(self, name: str | None) -> bool:
        return self._recipes is None or name in self._recipes
