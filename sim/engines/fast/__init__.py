"""The `fast` engine: the machine a word at a time."""
