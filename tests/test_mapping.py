import errno
import mmap
import os
import tempfile
import threading
import time

import numpy as np
import psutil
import pytest
from text.made_up_text import filler, uses

from catelab import mapping
from catelab.codebook.categories import Categories
from catelab.codebook.seeds import seed_corpus
from catelab.disk import save_array
from catelab.errors import InputError
from catelab.ingest.reading import columns, read_table
from catelab.text import corpus as corpus_module
from catelab.text.building import build_corpus


def test_text_spooled_to_disk_gives_the_same_files_as_text_in_memory(tmp_path, monkeypatch):
    source = tmp_path / "in.csv"
    rows = [f"{number},{text}" for number, text in enumerate([*filler(), *uses("new york", 30)])]
    source.write_text("\n".join(["id,text", *rows, "999,a later row,is wider"]))
    monkeypatch.setattr(columns, "_BATCH_CHARACTERS", 2000)
    monkeypatch.setattr(corpus_module, "BLOCK", 500)

    def prepared(folder):
        table = read_table([source])
        corpus = seed_corpus(build_corpus(table.iter_texts), Categories.of(["york"])).corpus
        corpus.save(folder)
        table.save(folder / "table.arrow")
        return corpus.tokens.flags.writeable, {path.name: path.read_bytes() for path in folder.iterdir()}

    was_in_memory, expected = prepared(tmp_path / "held")
    monkeypatch.setattr(mapping, "SPOOL_BYTES", 100)
    monkeypatch.setattr(mapping, "RESIDENT_BYTES", 100)
    assert was_in_memory
    assert prepared(tmp_path / "spooled") == (False, expected)


def eventually(holds):
    return any(holds() or time.sleep(0.05) for _ in range(200))


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux tells the resident size of one mapping")
def test_a_large_file_leaves_memory_once_it_is_read_and_nothing_outlives_its_array(tmp_path, monkeypatch):
    def resident():
        return [each.rss for each in psutil.Process().memory_maps() if each.path == str(path)]

    save_array(path := tmp_path / "numbers.npy", np.ones(1 << 20))
    monkeypatch.setattr(mapping, "RESIDENT_BYTES", mmap.PAGESIZE)
    before = set(threading.enumerate())
    numbers = mapping.map_array(path)
    for _ in range(2):
        assert numbers.sum() == 1 << 20
        assert eventually(lambda: resident() == [0])
    del numbers
    assert eventually(lambda: not resident() and set(threading.enumerate()) <= before)


def test_a_full_temporary_folder_is_named(tmp_path, monkeypatch):
    def full(**_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "in.csv").write_text("\n".join(["text", *filler()]))
    monkeypatch.setattr(mapping, "SPOOL_BYTES", 100)
    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    with pytest.raises(InputError, match=r"temporary files.*No space left"):
        read_table([tmp_path / "in.csv"])
