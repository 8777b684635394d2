"""Encoders, and text as they see it: its cost, its vectors and their store."""
