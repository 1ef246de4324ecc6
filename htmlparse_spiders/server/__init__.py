"""The two HTTP APIs, their keys and quotas, and the console."""
