"""A body or a page, written as simplified HTML, Markdown or plain text."""
