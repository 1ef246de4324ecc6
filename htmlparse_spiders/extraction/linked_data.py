"""A page's JSON-LD."""

from typing import Any

from htmlparse_spiders.extraction.tree import Tree


class LinkedData:
    def __init__(self, tree: Tree) -> None:
        self.nodes: list[dict[str, Any]] = [n for n in tree.json_ld() if isinstance(n, dict)]
        """Every top-level and `@graph` object."""

    @property
    def article_body(self) -> str:
        """The text that the page declares as its body, or ""."""
        bodies = (node.get("articleBody") for node in self.nodes)
        return next((body for body in bodies if isinstance(body, str)), "")
