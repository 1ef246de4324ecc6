"""Reading the user's rules file."""

import tomllib
from pathlib import Path
from typing import Any

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.extraction.page.site_rules import SiteRules, compile_rules


def read_rules(path: str | Path) -> dict[str, SiteRules]:
    try:
        return compile_rules(read_rules_file(path))
    except ValueError as error:
        raise RunError(f"{path}: {error}") from None


def read_rules_file(path: str | Path) -> dict[str, Any]:
    try:
        return tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise RunError(f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise RunError(f"{path}: {error}") from None
