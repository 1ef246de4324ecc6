"""A queue of inputs on Redis Streams, for workers on several machines."""
