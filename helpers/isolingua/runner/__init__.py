"""Executing notebooks, sweeping them, and building the site."""
