"""What a run can be told, and what it does when it isn't."""

from __future__ import annotations

import os
from dataclasses import asdict, dataclass, replace
from typing import Any

from catelab.embedding.choices import RANGES
from catelab.embedding.methods import MODELS, PRESETS, Method, method_of
from catelab.embedding.objective import Objective
from catelab.embedding.pretrained.download import revision_of
from catelab.errors import InputError

REPEATABLE_TOKENS = 3_000_000
"""Up to this size a run takes one thread unless told otherwise, and so repeats bit for bit."""

SHARDS = 4
"""Of a larger run that must repeat, and so the most threads that it can use. With more, the vectors get worse."""


@dataclass(frozen=True)
class Settings:
    """A run's settings as the user gives them. None leaves a value to `resolve`."""

    model: str = "cate"
    preset: str = "default"
    iterations: int | None = None
    warmup: int | None = None
    dimensions: int = 100
    window: int = 5
    negatives: int | None = None
    subsample: float | None = None
    learning_rate: float | None = None
    guidance: float = 1.0
    threads: int | None = None
    seed: int = 0
    pretrained: str | None = None
    repeatable: bool = False  # the same bits on any number of threads

    def __post_init__(self) -> None:
        for name, choices in (("model", MODELS), ("preset", PRESETS)):
            if getattr(self, name) not in choices:
                raise InputError(f'There is no {name} "{getattr(self, name)}". Choose one of: {", ".join(choices)}.')
        for name, (low, high) in RANGES.items():
            value, whole = getattr(self, name), isinstance(low, int)
            if value is not None and not (low <= value <= high and (not whole or value == int(value))):
                kind = "a whole number" if whole else "a number"
                raise InputError(f"{name.replace('_', ' ').capitalize()} is {value}. Give {kind} from {low} to {high}.")

    @property
    def method(self) -> Method:
        return method_of(self.model, self.preset)

    def of_method(self, method: Method) -> Settings:
        return replace(self, model=method.model, preset=method.preset)

    def resolve(self, n_tokens: int) -> Plan:
        """Fill in what was left open, from the model, the preset and the size of the corpus."""
        given = {name: value for name, value in asdict(self).items() if value is not None}
        threads = 1 if n_tokens <= REPEATABLE_TOKENS else _cores()
        defaults = self.method.defaults(n_tokens, bool(self.pretrained))
        values: dict[str, Any] = {"pretrained": None, "threads": threads, **defaults, **given}
        # One type for each number, so that 1 and 1.0 make the same plan and Numba compiles once.
        values |= {name: type(low)(values[name]) for name, (low, _) in RANGES.items()}
        if values.pop("repeatable"):
            values["shards"] = 1 if n_tokens <= REPEATABLE_TOKENS else SHARDS
            values["threads"] = min(values["threads"], values["shards"])
        return Plan(**values, revision=revision_of(self.pretrained))


@dataclass(frozen=True)
class Plan:
    """Settings with nothing left open."""

    model: str
    preset: str
    iterations: int
    warmup: int
    dimensions: int
    window: int
    negatives: int
    subsample: float
    learning_rate: float
    guidance: float
    threads: int
    seed: int
    pretrained: str | None
    shards: int = 1  # copies of the vectors that are trained apart and merged; with one, all threads share it
    revision: str | None = None  # of the encoder, once it is on this machine

    @property
    def method(self) -> Method:
        return method_of(self.model, self.preset)

    @property
    def objective(self) -> Objective:
        return self.method.objective(self.window, self.negatives)

    @property
    def guided(self) -> bool:
        return self.method.takes_guidance and self.guidance > 0

    @property
    def passes_see_seeds(self) -> bool:
        """If not, the passes of one run serve for any categories."""
        return self.guided and self.method.guides_passes

    @property
    def repeatable(self) -> bool:
        """Threads that share vectors race, so only one thread or shards give the same bits twice."""
        return self.threads == 1 or self.shards > 1

    def unguided(self) -> Plan:
        """The plan with everything that the warm-up doesn't depend on set aside."""
        return replace(self, guidance=0.0)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
