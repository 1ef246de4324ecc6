"""Windows lacks the file locks, resource limits and signals that a crawl relies on."""

from htmlparse_spiders.errors import RunError

USE_WSL = "htmlparse needs Linux or macOS. On Windows, run it in WSL, which `wsl --install` sets up"


def is_unix() -> bool:
    try:
        import fcntl  # noqa: F401
    except ImportError:
        return False
    return True


def require_unix() -> None:
    if not is_unix():
        raise RunError(USE_WSL) from None
