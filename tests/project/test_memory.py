from threading import Event

import numpy as np

from catelab.errors import InputError
from catelab.project.memory import Memory

MB = 1 << 20


def array(megabytes):
    return np.zeros(megabytes * MB, np.uint8)


def kept(memory, kind, keys):
    return [key for key in keys if memory.peek(kind, key) is not None]


def test_what_was_used_longest_ago_makes_room_but_not_the_last_of_a_kind():
    memory = Memory(10 * MB)
    memory.keep("tables", "only", array(2))
    for key in "abc":
        memory.keep("models", key, {"vectors": array(3)[::2]})
        memory.peek("models", "a")
    assert kept(memory, "models", "abc") == ["a", "c"]
    memory.keep("models", "huge", array(20))
    assert kept(memory, "models", ["a", "c", "huge"]) + kept(memory, "tables", ["only"]) == ["huge", "only"]


def test_growth_counts_and_what_is_shared_or_on_disk_does_not(tmp_path):
    memory = Memory(10 * MB)
    corpus = memory.keep("corpora", 1, array(6))
    mapped = np.memmap(tmp_path / "tokens", np.uint8, "w+", shape=20 * MB)
    for key in "ab":
        memory.keep("models", key, [corpus, mapped])
    memory.peek("models", "a").append([f"{number:1000}" for number in range(6000)])
    assert kept(memory, "models", "ab") == ["a", "b"]
    memory.keep("models", "c", [])
    assert kept(memory, "models", "abc") == ["b", "c"]


def test_background_work_is_done_once_even_if_it_fails():
    memory, runs, may_end = Memory(), [], Event()

    def fail(progress):
        runs.append(may_end.wait())
        raise InputError("Gone.")

    assert memory.prepare("counts", 1, fail) and memory.prepare("counts", 2, lambda _: "two")
    may_end.set()
    while memory.prepare("counts", 1, fail) or memory.prepare("counts", 2, lambda _: "two"):
        pass
    assert (runs, memory.peek("counts", 1), memory.peek("counts", 2)) == ([True], None, "two")
