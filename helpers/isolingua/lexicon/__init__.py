"""Lexicons: their entries and their export."""
