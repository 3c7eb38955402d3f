"""Kills the process at random moments of import, training, editing and export, and fills the disk during each.

python -m benchmarks.faults [--kills N] [--fills N] [--during NAME] [--seed N] [--disk FOLDER]

After each fault every project must open with its last finished round and every edit that was reported as saved, and
every exported file must be the old one or a whole new one. Each trial is forked from a warm parent, so it needs Linux.
"""

from __future__ import annotations

import argparse
import gc
import io
import os
import random
import resource
import shutil
import signal
import sys
import threading
import time
import traceback
import zipfile
from collections.abc import Callable
from contextlib import redirect_stderr
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from catelab import InputError, cli
from catelab.codebook.categories import Categories
from catelab.ingest.reading import read_table
from catelab.ingest.table import ReadOptions
from catelab.project.library import Library
from catelab.project.project import Project
from catelab.project.running import runner
from catelab.project.starting import start_project
from catelab.project.storage.state import DEFAULT_SET, KEPT_MODELS, State

TOPICS = {
    "food": "food pizza pasta salad soup bread cheese sauce chef menu",
    "staff": "staff waiter manager rude friendly polite helpful smile host manners",
    "price": "price expensive cheap cost value money discount refund budget fee",
}
FILLER = "today visit place people evening town weekend family the and was very"
QUICK = ("--warmup=1", "--iterations=3", "--dimensions=16")
EXPORTS = {"--out": "coded.xlsx", "--terms": "terms.csv", "--word-vectors": "words.npy", "--projector": "words.zip"}
PATIENCE = 120  # seconds
OLD = b"an earlier export"
LARGEST_FILE, MOST_ROOM, LARGEST_DISK = 2**16, 2**21, 2**28  # bytes

Saved = Callable[[str], object]
Activity = Callable[[Path, Saved], None]
"""Works in a folder, and says what it has saved as soon as the product has told it so."""


def command(*words: object) -> None:
    with redirect_stderr(io.StringIO()) as said:
        if cli.main([str(word) for word in words]):
            raise InputError(said.getvalue().splitlines()[-1])


def study(folder: Path) -> Project:
    return Library(folder).open((folder / "id").read_text(encoding="utf-8"))


def importing(folder: Path, saved: Saved) -> None:
    table = read_table([folder / "second.csv"], ReadOptions())
    study(folder).texts.change(table)
    saved(f"rows {len(table)}")
    saved(f"project {Library(folder).import_(folder / 'study.catelab')}")
    saved(f"project {start_project(Library(folder), 'Another', table)}")


def training(folder: Path, saved: Saved) -> None:
    for seed in (1, 2):
        command("train", "--out", study(folder).folder, *QUICK, f"--seed={seed}")
        saved(f"round {study(folder).rounds.result().number}")


def editing(folder: Path, saved: Saved) -> None:
    project = study(folder)
    for row, word in enumerate(FILLER.split()[:6]):
        project.sets.edit(DEFAULT_SET, lambda old, word=word: old.reject("food", [word]))
        saved(f"rejected {word}")
        project.answers.correct(project.rounds.result(), {row: "price"})
        saved(f"corrected {row}")


def exporting(folder: Path, saved: Saved) -> None:
    for flag, name in EXPORTS.items():
        command("code" if flag == "--out" else "export", study(folder).folder, flag, folder / name)
        saved(f"exported {name}")


ACTIVITIES: dict[str, Activity] = {"import": importing, "training": training, "editing": editing, "export": exporting}


def prepare(folder: Path) -> None:
    """A library with one project, which has as many models as are kept, so that the next round removes one."""
    folder.mkdir()
    draw = random.Random(0)
    for name, count in (("first.csv", 300), ("second.csv", 400)):
        rows = (draw.choices(f"{words} {FILLER}".split(), k=20) for words in draw.choices([*TOPICS.values()], k=count))
        (folder / name).write_text("\n".join(["text", *map(" ".join, rows)]), encoding="utf-8")
    id = start_project(Library(folder), "Study", read_table([folder / "first.csv"], ReadOptions()))
    (folder / "id").write_text(id, encoding="utf-8")
    study(folder).sets.edit(DEFAULT_SET, lambda _: Categories.of(list(TOPICS)))
    for _ in range(KEPT_MODELS):
        command("train", "--out", study(folder).folder, *QUICK)
    Library(folder).download(id, folder / "study.catelab")
    for name in EXPORTS.values():
        (folder / name).write_bytes(OLD)


def facts(folder: Path, whole: dict[str, bytes]) -> set[str]:
    """All that is saved, in the words of the activities. Raises if anything doesn't open."""
    library, project = Library(folder), study(folder)
    for each in (library.open(entry.id) for entry in library.entries()):
        for state in filter(None, (each.state, each.store.backup())):
            load_all(each, state)
    with project.store.working():  # no lock outlives its process
        project.rename("Still in use")
    written = [name for name in EXPORTS.values() if (folder / name).read_bytes() != OLD]
    if cut := [name for name in written if content(folder / name) != whole[name]]:
        raise ValueError(f"{cut} are neither old nor whole")
    return {
        f"rows {len(project.texts.table())}",
        *(f"project {entry.id}" for entry in library.entries()),
        *(f"round {each.number}" for each in project.state.rounds if each.finished),
        *(f"rejected {word}" for word in project.sets.categories(DEFAULT_SET)["food"].rejected),
        *(f"corrected {row}" for row in project.answers.corrections(project.rounds.result())),
        *(f"exported {name}" for name in written),
    }


def load_all(project: Project, state: State) -> None:
    if state.text:
        project.contents.table(state.text)
        project.contents.corpus(state.text)
    for round in state.rounds:
        for item in round.snapshots.values():
            project.contents.snapshot(item)
        if round.model and not (project.contents.model(round) and project.store.path(round.warm_up).is_dir()):
            raise ValueError(f"round {round.number} has lost its warm-up")


def content(file: Path) -> bytes:
    """Without the time at which it was written, which a zip and a workbook's notes hold."""
    if not zipfile.is_zipfile(file):
        return file.read_bytes()
    with zipfile.ZipFile(file) as archive:
        return b"".join(archive.read(name) for name in archive.namelist() if name.endswith(("sheet1.xml", ".tsv")))


class Trials:
    def __init__(self, place: Path, seed: int, fills_disk: bool) -> None:
        self._start, self._folder, self._ballast = place / "start", place / "trial", place / "ballast"
        self._draw, self._fills_disk = random.Random(seed), fills_disk
        self.failures: list[str] = []
        runner.CHECKPOINT_SECONDS, runner.CHECKPOINT_SHARE = 0, float("inf")  # save after every iteration
        tqdm.set_lock(threading.RLock())  # its own is shared with forks, so a killed one could hold up the rest
        prepare(self._start)
        self._reset()
        exporting(self._folder, str)  # which also leaves the children nothing to import
        self._whole = {name: content(self._folder / name) for name in EXPORTS.values()}
        gc.freeze()

    def kill(self, activity: Activity, count: int) -> None:
        """A kill that comes after the end doesn't count."""
        seconds = self._run(activity)[1]
        while count:
            count -= self._run(activity, kill_after=self._draw.uniform(0, seconds))[0] == "killed"

    def fill(self, activity: Activity, count: int) -> None:
        """Room that proves enough doesn't count, and narrows the range that the next is drawn from."""
        enough = MOST_ROOM if self._fills_disk else LARGEST_FILE
        while count:
            room = self._draw.randrange(enough)
            if self._run(activity, room=room)[0] == "done":
                enough = room
            else:
                count -= 1

    def _run(self, activity: Activity, kill_after: float | None = None, room: int | None = None) -> tuple[str, float]:
        self._reset()
        if room is not None and self._fills_disk:
            self._ballast.write_bytes(bytes(max(0, shutil.disk_usage(self._folder).free - room)))
        reader, writer = os.pipe()
        if not (child := os.fork()):
            self._be_child(activity, writer, None if self._fills_disk else room)
        os.close(writer)
        started = time.perf_counter()
        if kill_after is not None:
            time.sleep(kill_after)
            os.kill(child, signal.SIGKILL)
        with os.fdopen(reader, encoding="utf-8") as pipe:
            saved, _, ending = pipe.read().partition("\0")
        os.waitpid(child, 0)
        seconds, ending = time.perf_counter() - started, ending or ("crashed" if kill_after is None else "killed")
        self._ballast.unlink(missing_ok=True)
        if problem := self._problem(set(saved.splitlines()), ending, may_refuse=room is not None):
            self.failures.append(f"{activity.__name__}, {kill_after=}, {room=}: {problem}")
        return ending, seconds

    def _be_child(self, activity: Activity, pipe: int, largest_file: int | None) -> None:
        ending = "done"
        signal.alarm(PATIENCE)  # a hang is then reported as a crash
        try:
            if largest_file is not None:
                resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
            activity(self._folder, lambda fact: os.write(pipe, f"{fact}\n".encode()))
        except InputError as error:
            ending = f"refused: {error}"
        except BaseException:
            ending = traceback.format_exc()
        finally:
            os.write(pipe, f"\0{ending}".encode())
            os._exit(0)

    def _problem(self, saved: set[str], ending: str, may_refuse: bool) -> str | None:
        names_the_cause = ending.startswith("refused") and "no space" in ending.lower()
        if ending not in ("done", "killed") and not (may_refuse and names_the_cause):
            return ending
        try:
            lost = (saved | {f"round {KEPT_MODELS}"}) - facts(self._folder, self._whole)
        except Exception as error:
            return repr(error)
        return f"lost {sorted(lost)}" if lost else None

    def _reset(self) -> None:
        gc.collect()  # a removed file keeps its space while it is mapped
        shutil.rmtree(self._folder, ignore_errors=True)
        shutil.copytree(self._start, self._folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--fills", type=int, default=200)
    parser.add_argument("--during", choices=ACTIVITIES, help="only this share of the trials")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--disk", type=Path, help="a file system of about 16 MB to fill; default: limit file sizes")
    options = parser.parse_args()
    if options.disk and shutil.disk_usage(options.disk).total > LARGEST_DISK:
        parser.error(f"{options.disk} would be filled to the brim. Name a small file system made for the purpose.")
    kills, fills = options.kills // len(ACTIVITIES), options.fills // len(ACTIVITIES)
    with TemporaryDirectory(dir=options.disk) as place:
        trials = Trials(Path(place), options.seed, fills_disk=bool(options.disk))
        print("| During | Kills | Full disks | Failures |\n|---|---|---|---|", flush=True)
        for name in [options.during] if options.during else ACTIVITIES:
            activity, before = ACTIVITIES[name], len(trials.failures)
            trials.kill(activity, kills)
            trials.fill(activity, fills)
            print(f"| {name} | {kills} | {fills} | {len(trials.failures) - before} |", flush=True)
    sys.exit("\n".join(trials.failures) or None)


if __name__ == "__main__":
    main()
