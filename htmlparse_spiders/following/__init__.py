"""Following links: one policy for what becomes of each page, over a store of links."""
