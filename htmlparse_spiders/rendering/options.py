"""Whether, and how, a crawl renders its pages."""

from dataclasses import dataclass

from cssselect import SelectorError, parse

from htmlparse_spiders.errors import RunError


@dataclass(frozen=True)
class Rendering:
    always: bool
    wait_for: str | None


def read_rendering(render: str, wait_for: str | None) -> Rendering | None:
    """From the spider's arguments. None is never."""
    mode = render.strip().lower()
    if mode not in ("never", "auto", "always"):
        raise RunError(f"render must be never, auto or always, not {render!r}")
    if wait_for and mode == "never":
        raise RunError("wait_for needs a browser: add --render auto, or --render always")
    try:
        parse(wait_for or "*")
    except SelectorError as error:
        raise RunError(f"wait_for takes a CSS selector: {error}") from None
    return None if mode == "never" else Rendering(mode == "always", wait_for)
