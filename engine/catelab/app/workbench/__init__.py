"""The main screen. `bench.py` and `browser/link.js` are the two ends of its conversation."""
