"""Reading the user's rules file."""

import tomllib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.extraction.page.site_rules import SiteRules, compile_rules

Rules = str | PathLike[str] | Mapping[str, Any]
"""A rules file, or what one holds."""


def given_rules(rules: Rules | None) -> dict[str, SiteRules]:
    """For a caller in Python, whose mistake is a ValueError. Rules under no host are for all."""
    if isinstance(rules, str | PathLike):
        try:
            return read_rules(Path(rules))
        except RunError as error:
            raise ValueError(str(error)) from None
    if not rules:
        return {}
    tables = (value for key, value in rules.items() if isinstance(value, dict) and key != "fields")
    has_hosts = any("each" not in table for table in tables)
    return compile_rules(rules if has_hosts else {"*": dict(rules)})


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
