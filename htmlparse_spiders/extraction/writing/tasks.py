"""The boxes of a task list. Simplified HTML has no `<input>`, so each becomes a character."""

import re

from htmlparse_spiders.extraction.page.tree import Element

DONE, OPEN = "☑", "☐"
_LIST_NAME = re.compile(r"task|todo|check-?list", re.I)


def task_boxes(root: Element) -> dict[Element, str]:
    """The box of each list item that shows a state. A recipe's boxes are for the cook to tick."""
    items: dict[Element, bool] = {}
    task_lists = set()
    for box in root.select("input[type=checkbox], li[data-checked]"):
        item = box.closest("li")
        if item is None or item in items or not isinstance(holder := item.parent, Element):
            continue
        items[item] = "checked" in box.attrs or box.attr("data-checked") == "true"
        names = f"{item.attr('class')} {holder.attr('class')}"
        if items[item] or box == item or "disabled" in box.attrs or _LIST_NAME.search(names):
            task_lists.add(holder)
    return {
        item: DONE if done else OPEN for item, done in items.items() if item.parent in task_lists
    }
