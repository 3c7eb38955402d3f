"""Run a catelab command, and print its time and peak memory by stage as JSON.

python -m benchmarks.stages train in.csv --categories names.txt --out project
"""

from __future__ import annotations

import json
import pkgutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

import psutil

START_UP, REST = "start-up", "the rest"
STAGES = {
    START_UP: ["commands.train.compile_kernels"],
    "reading": ["commands.train.read_corpus"],
    "tokens": ["project.parts.texts.build_corpus"],
    "phrases": ["text.building.learn_phrases", "text.building._cut_into_units"],
    "passes": ["embedding.passes.Passes.run"],
    "guidance and ranking": ["project.running.runner.run", "commands.train.check_categories"],
    "saving": [
        "project.storage.contents.Contents.stage_table",
        "project.storage.store.Store.stage",
        "project.storage.store.Store.update",
    ],
}
"""The functions that each stage is spent in, less what they spend in another stage's."""


@dataclass
class Cost:
    seconds: float = 0
    cpu_seconds: float = 0
    peak_bytes: int = 0  # resident, mapped files included


class Meter:
    def __init__(self) -> None:
        self.costs = {stage: Cost() for stage in (*STAGES, REST)}
        self._open, self._since = [REST], (time.perf_counter(), 0.0)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        if threading.current_thread() is not threading.main_thread():  # it runs beside some other stage
            yield
            return
        self._charge()
        self._open.append(name)
        try:
            yield
        finally:
            self._charge()
            self._open.pop()

    def watch_memory(self) -> None:
        process = psutil.Process()
        while True:
            cost = self.costs[self._open[-1]]
            cost.peak_bytes = max(cost.peak_bytes, process.memory_info().rss)
            time.sleep(0.02)

    def _charge(self) -> None:
        now, cost = (time.perf_counter(), time.process_time()), self.costs[self._open[-1]]
        cost.seconds += now[0] - self._since[0]
        cost.cpu_seconds += now[1] - self._since[1]
        self._since = now


def measure(*arguments: object) -> dict[str, Cost]:
    """The costs of a command in a process of its own. Starting and ending Python count as start-up."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "benchmarks.stages", *map(str, arguments)]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    costs = {stage: Cost(**cost) for stage, cost in json.loads(printed.splitlines()[-1]).items()}
    costs[START_UP].seconds += time.perf_counter() - start - sum(cost.seconds for cost in costs.values())
    return costs


def total(costs: dict[str, Cost]) -> Cost:
    seconds, cpu_seconds, peaks = zip(*(asdict(cost).values() for cost in costs.values()), strict=True)
    return Cost(sum(seconds), sum(cpu_seconds), max(peaks))


def show(costs: dict[str, Cost]) -> None:
    for stage, cost in (costs | {"in all": total(costs)}).items():
        figures = f"{cost.seconds:8.2f} s {cost.cpu_seconds:8.2f} s of CPU {cost.peak_bytes / 1e9:6.2f} GB"
        print(f"  {stage:22}{figures}", flush=True)


def main() -> int:
    meter = Meter()
    threading.Thread(target=meter.watch_memory, daemon=True).start()
    with meter.stage(START_UP):
        from catelab import cli

        for stage, functions in STAGES.items():
            for function in functions:
                path, _, name = function.rpartition(".")
                owner = pkgutil.resolve_name(f"catelab.{path}")
                setattr(owner, name, meter.stage(stage)(getattr(owner, name)))
    with meter.stage(REST):
        status = cli.main()
    print(json.dumps({stage: asdict(cost) for stage, cost in meter.costs.items()}))
    return status


if __name__ == "__main__":
    sys.exit(main())
