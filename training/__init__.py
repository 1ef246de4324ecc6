"""Rebuilding the body model from labelled pages."""
