"""Comparing records, and listing the keys that they can have."""

from copy import deepcopy

from tests.support.commands import SCHEMAS


def documents(record):
    """Without the random jobId, and without what says where the page came from."""
    kept = {k: deepcopy(v) for k, v in record.items() if k not in ("id", "input", "origin")}
    kept.get("parse", {}).get("data", {}).pop("jobId", None)
    return kept


def record_paths(schema=SCHEMAS["record.json"], above=()):
    """The keys that lead to each value, as far as the schemas fix them."""
    schema = SCHEMAS.get(schema.get("$ref"), schema)
    keys = [
        pair
        for form in schema.get("oneOf", [schema])
        for pair in form.get("properties", {}).items()
    ]
    return {path for key, inner in keys for path in record_paths(inner, (*above, key))} or {above}
