"""A module for each file format. `FORMATS` in `io/readers.py` lists their readers."""
