"""The optional parts of an installation."""

from importlib.util import find_spec

from htmlparse_spiders.errors import RunError


def require_extra(extra: str, module: str, error: type[Exception] = RunError) -> None:
    if find_spec(module) is None:
        raise error(
            f"this needs an extra; in the project's folder, run: pip install -e '.[{extra}]'"
        )
