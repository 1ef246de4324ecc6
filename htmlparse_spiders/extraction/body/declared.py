"""The text that a page's JSON-LD declares as its content, whatever kind of page it is."""

from typing import Any

from htmlparse_spiders.extraction.page.linked_data import LinkedData, types

_TEXTS = frozenset(
    """articleBody text recipeIngredient recipeInstructions step supply tool responsibilities
    qualifications jobBenefits abstract transcript""".split()  # noqa: SIM905
)
# Reviews and comments are left out: they are about the content.
_PARTS = frozenset(
    """mainEntity acceptedAnswer suggestedAnswer itemListElement recipeInstructions step
    liveBlogUpdate""".split()  # noqa: SIM905
)
_OWN_TEXT = {"question": "name", "jobposting": "description", "event": "description"}
_OWN_TEXT |= dict.fromkeys(("product", "course"), "description")
_NOT_CONTENT = frozenset({"comment", "review", "breadcrumblist"})
_MOST_OBJECTS = 400
_LONGEST = 60_000


def declared_text(data: LinkedData) -> str:
    """A story, the steps of a recipe, the answers of an FAQ, a job's description and the like."""
    texts: list[Any] = []
    objects = data.nodes[:_MOST_OBJECTS]
    for node in objects:
        kinds = types(node)
        if not kinds.isdisjoint(_NOT_CONTENT):
            continue
        texts += (node.get(_OWN_TEXT[kind]) for kind in sorted(kinds & _OWN_TEXT.keys()))
        for key in sorted(node.keys() & _TEXTS):
            texts += _listed(node[key])
        for key in sorted(node.keys() & _PARTS):
            parts = [part for part in _listed(node[key]) if isinstance(part, dict)]
            objects += parts[: _MOST_OBJECTS - len(objects)]
    return " ".join(text for text in texts if isinstance(text, str))[:_LONGEST]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
