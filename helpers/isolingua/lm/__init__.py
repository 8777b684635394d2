"""Language models: scoring text, comparing languages, and training small models."""
