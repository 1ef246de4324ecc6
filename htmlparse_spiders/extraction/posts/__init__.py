"""A thread's posts and a story's comments, found by their repeated structure."""
