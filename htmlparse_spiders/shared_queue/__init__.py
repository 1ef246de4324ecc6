"""A queue of inputs in Redis, for workers on several machines."""
