"""The headline, the kind of page, and what stands near what."""
