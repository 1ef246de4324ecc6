"""How a worker is started, and what its death means for its page."""

import os
import signal
import sys

from htmlparse_spiders.items.loading import Loaded, extraction_failed

_ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def worker_command(seconds: float, memory: int) -> list[str]:
    return [sys.executable, "-P", "-m", __package__, str(seconds), str(memory)]


def child_environment() -> dict[str, str]:
    """With the same import path, so that a project's own loaders are found."""
    path = os.pathsep.join(str(entry) or "." for entry in sys.path)
    return os.environ | _ONE_THREAD | {"PYTHONPATH": path}


def after_death(status: int, seconds: float) -> Loaded:
    if status == -signal.SIGALRM:
        return extraction_failed(f"it took over {seconds:g} s.")
    return extraction_failed(f"its worker process ended with status {status}.")
