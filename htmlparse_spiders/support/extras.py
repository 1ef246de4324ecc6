"""The optional parts of an installation."""

from importlib.util import find_spec

from htmlparse_spiders.errors import RunError


def require_extra(extra: str, module: str, error: type[Exception] = RunError) -> None:
    if find_spec(module) is None:
        raise error(
            f"this needs the {extra} extra; in the project's folder, "
            f"run: pip install -e '.[{extra}]'"
        )
