"""Ray on this machine alone, for the tests and the benchmarks."""

from pathlib import Path

START = """
import ray
ray.init('local', num_cpus=2, include_dashboard=False, object_store_memory=10**9)
"""


def ray_environment(home: Path) -> dict[str, str]:
    """With these, Ray reports nothing and asks no other address anything."""
    # Without this file it asks the clouds' metadata addresses where it runs, reporting or not.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    return {
        "HOME": str(home),
        "RAY_USAGE_STATS_ENABLED": "0",
        # On any system: use 127.0.0.1, and do not look for the route to the internet.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    }
