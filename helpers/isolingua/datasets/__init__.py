"""The catalogue of public data, its downloads, and the built-in sample."""
