"""Vector spaces: from linked words to anchors, senses, maps and induced dictionaries."""
