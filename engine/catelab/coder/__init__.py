"""From categories and answers to codes. docs/coding.md has the method, and `coder.py` is where to start reading."""
