"""Cookie notices, which may well be longer than the body."""

import numpy as np

from htmlparse_spiders.extraction.body.choice import Choice

_LIKELY = 0.03


def rule_out_cookie_notices(choice: Choice) -> None:
    """Rule out a group that is mostly about cookies, has a button and lacks the headline."""
    outline, features, chances = choice.outline, choice.features, choice.chances
    blocks, groups = outline.blocks, features.groups
    buttons, likely = features.has_or_holds("button"), chances > _LIKELY
    near_buttons = {
        near for at in buttons.nonzero()[0].tolist() for near in range(max(at - 4, 0), at + 1)
    }
    if "ookie" in blocks[features.headline].text or not any(
        likely[near] and "ookie" in blocks[near].text for near in near_buttons
    ):
        return
    mentions = [number for number in likely.nonzero()[0].tolist() if "ookie" in blocks[number].text]
    about = np.zeros(len(chances))
    about[mentions] = features.text.size[mentions]
    about, held, buttons, code = groups.sums(
        about, features.text.size, buttons, features.has_tag("pre")
    )
    is_notice = (2 * about > held) & (buttons > 0)
    is_notice &= ~groups.holding(features.headline)
    # A manual's section on cookies has code, and a button to copy it.
    is_notice &= code == 0
    chances[groups.depth_in(is_notice) > 0] = 0
