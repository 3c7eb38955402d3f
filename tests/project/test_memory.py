from threading import Event

from catelab.errors import InputError
from catelab.project.memory import Memory


def kept(memory, kind, keys):
    return [key for key in keys if memory.peek(kind, key) is not None]


def test_of_a_large_kind_the_two_last_used_stay_and_no_kind_crowds_out_another():
    memory = Memory()
    memory.keep("tables", "only", 1)
    for key in "abc":
        memory.keep("models", key, 1)
        memory.keep("snapshots", key, 1)
        memory.recall("models", "a", lambda: 1 / 0)
    assert kept(memory, "models", "abc") == ["a", "c"]
    assert kept(memory, "snapshots", "abc") + kept(memory, "tables", ["only"]) == ["a", "b", "c", "only"]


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
