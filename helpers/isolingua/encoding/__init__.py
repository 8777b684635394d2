"""Encoders, which give each word of a sentence a vector, and the cache of those vectors."""
