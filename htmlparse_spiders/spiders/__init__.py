"""The spiders: inputs in, pages out."""
