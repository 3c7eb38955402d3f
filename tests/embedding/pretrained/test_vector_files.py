import gzip
import io

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given, settings
from hypothesis import strategies as st

from catelab.embedding.pretrained.vector_files import read_vectors, write_vectors
from catelab.errors import InputError

seeded = settings(derandomize=True, max_examples=40, deadline=None, database=None)
terms = st.lists(
    st.from_regex(r"[a-z0-9é=<語]{1,8}( [a-zя]{1,8})?", fullmatch=True), min_size=3, max_size=8, unique=True
)
TERMS = ["tax", "health care", "école"]
VECTORS = np.random.default_rng(0).normal(size=(3, 4)).astype(np.float32)


def written(terms, vectors, binary=False):
    file = io.BytesIO()
    write_vectors(file, terms, vectors, binary=binary)
    return file.getvalue()


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("vectors") / "vectors"


def read(path, content, wanted=TERMS):
    path.write_bytes(content)
    return read_vectors(path, wanted)


@seeded
@given(terms, st.integers(2, 40), st.integers(-20, 20), st.booleans())
def test_vectors_pass_to_gensim_and_back_exactly(path, terms, dimensions, scale, binary):
    vectors = (np.random.default_rng(dimensions).normal(size=(len(terms), dimensions)) * 10.0**scale).astype(np.float32)
    ours = read(path, written(terms, vectors, binary), terms)
    loaded = KeyedVectors.load_word2vec_format(path, binary=binary)
    assert loaded.index_to_key == [term.replace(" ", "_") for term in terms]
    assert np.array_equal(loaded.vectors, vectors)
    loaded.save_word2vec_format(str(path), binary=binary)
    for found in (ours, read_vectors(path, terms)):
        assert np.array_equal([found[term] for term in terms], vectors)


@seeded
@given(st.integers(0, len(written(TERMS, VECTORS, True)) - 2))
def test_a_binary_file_cut_anywhere_is_refused(path, length):
    with pytest.raises(InputError, match="Give a whole"):
        read(path, written(TERMS, VECTORS, True)[:length])


@seeded
@given(st.sampled_from([b"", b"2 3\n"]), st.binary(max_size=60))
def test_any_bytes_give_finite_vectors_or_a_message(path, header, body):
    try:
        found = read(path, header + b"tax " + body)
    except InputError as error:
        assert "Give a whole" in str(error)
    else:
        assert all(np.isfinite(vector).all() for vector in found.values())


@pytest.mark.parametrize(
    "content",
    [
        b"tax 1 2\nother 3 4\n",
        b"\xef\xbb\xbf2 2\r\nTax 1 2 \r\ntax 3 4 \r\n",
        b"2 2\nbroken nan inf\ntax 1 2",
        b"2 2\n. . . 3 4\ntax 1 2\n",
        b"1 2\ntax\t1\t2\n\n",
    ],
)
def test_ordinary_variants_of_text_are_read(path, content):
    assert {term: vector.tolist() for term, vector in read(path, content).items()} == {"tax": [1, 2]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "line 1"),
        (b"tax 1 2\nlaw 1\n", "line 2"),
        (b"2 2\ntax 0,123 0,456\nlaw 0,123 0,456\n", "line 2"),
        (b"2 2\ntax 1 2 3\nlaw 1 2 3\n", "line 2"),
        (b"3 2\ntax 1 2\nlaw 1 2\n", "2 of 3 words"),
        (b"1 0\n", "0 dimensions"),
    ],
)
def test_a_faulty_file_is_refused_with_the_line(path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(path, content)


def test_binary_that_starts_with_a_line_break_is_still_binary(path):
    vectors = np.frombuffer(b"\n\x00\x80?\x00\x00\x00@", "<f4").reshape(1, 2)
    assert np.array_equal(read(path, written(["taxation"], vectors, True), ["taxation"])["taxation"], vectors[0])


def test_gzip_is_read_and_a_cut_archive_refused(tmp_path):
    packed = gzip.compress(written(TERMS, VECTORS, True))
    assert list(read(tmp_path / "vectors.bin.GZ", packed)) == TERMS
    with pytest.raises(InputError):
        read(tmp_path / "vectors.gz", packed[:-12])


def test_underscores_lose_no_term(path):
    assert np.array_equal(read(path, written(["a b", "a_b", "c"], VECTORS), ["a_b"])["a_b"], VECTORS[1])
    assert KeyedVectors.load_word2vec_format(path).index_to_key == ["a_b_", "a_b", "c"]
