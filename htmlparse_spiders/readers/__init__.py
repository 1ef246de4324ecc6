"""What can be read. A reader turns one kind of file into a tree, and all that follows is shared."""
