"""What settings may be. It imports nothing, so that `catelab --help` answers at once."""

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"

RANGES: dict[str, tuple[float, float]] = {
    "iterations": (1, 1000),
    "warmup": (0, 1000),
    "dimensions": (2, 2048),
    "window": (1, 100),
    "negatives": (1, 100),
    "subsample": (0.0, 1.0),
    "learning_rate": (0.0001, 0.1),
    "guidance": (0.0, 10.0),
    "threads": (1, 256),
    "seed": (0, 2**32 - 1),
}
"""The lowest and highest value of each number. Whole bounds mean a whole number."""
