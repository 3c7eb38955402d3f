import subprocess
import sys

import numpy as np
import pytest
from embedding import equations
from numba import njit
from scipy import sparse

from catelab.embedding.kernels import drawing, prediction, regulariser, sphere
from catelab.embedding.kernels.products import FastSparse
from catelab.embedding.kernels.rows import LINE
from catelab.embedding.kernels.simd import LANES, load, pointer, store
from catelab.embedding.passes import padded
from catelab.embedding.vectors import unit

DIMENSIONS = [3, 16, 100, 301]


@njit
def predict(words, kappa, inputs, targets, outputs, rate, kappa_share, scratch):
    prediction.predict(
        pointer(words), pointer(kappa), pointer(inputs), len(inputs), pointer(targets), pointer(outputs),
        len(outputs), words.shape[1], rate, kappa_share, pointer(scratch),
    )  # fmt: skip


@njit
def regularise(word, categories, label, rate, scratch):
    regulariser.regularise(
        pointer(word), pointer(categories), len(categories), label, word.shape[1], rate, pointer(scratch)
    )


@njit
def separate(anchors, inputs, words, outputs, rate, margin, scratch):
    sphere.separate(
        pointer(anchors), pointer(inputs), len(inputs), pointer(words), pointer(outputs), len(outputs),
        words.shape[1], rate, margin, pointer(scratch),
    )  # fmt: skip


def rows(count, dimensions, seed):
    return np.random.default_rng(seed).normal(size=(count, dimensions)) / dimensions**0.25


def pad(matrix):
    return padded(matrix, -(-matrix.shape[1] // LANES) * LANES)


def ids(values):
    return np.array(values, np.int32)


def scratch():
    return np.full(20_000, np.nan, np.float32)


def assert_moved(after, before, change, tolerance):
    np.testing.assert_allclose(after[:, : before.shape[1]] - before, change, atol=tolerance * np.abs(change).max())
    assert not after[:, before.shape[1] :].any()


def finite_differences(loss, parameter):
    gradient = np.zeros_like(parameter)
    for index in np.ndindex(parameter.shape):
        parameter[index] += 1e-6
        above = loss()
        parameter[index] -= 2e-6
        gradient[index] = (above - loss()) / 2e-6
        parameter[index] += 1e-6
    return gradient


@pytest.mark.parametrize("dimensions", DIMENSIONS)
@pytest.mark.parametrize(
    ("inputs", "negatives", "tolerance"),
    [
        ([0, 1, 2, 3, 4], [1, 2, 3, 4, 5], 1e-3),
        ([4], [7], 1e-3),
        ([0, 1, 2], [3, 3, 0, 5], 1e-3),  # a negative twice, and the positive among them
        # These see rows that the same step has already moved: a difference of the order of the rate.
        ([2, 2, 5], [1, 2, 3, 4, 5], 2e-2),
        ([0, 1, 2], list(range(1, 15)), 2e-2),
    ],
)
def test_prediction_is_a_gradient_step(dimensions, inputs, negatives, tolerance):
    words, targets, kappa = rows(6, dimensions, 0), rows(15, dimensions, 1), np.linspace(0.5, 1.5, 6)
    rate, counted = 0.001, [negative for negative in negatives if negative != 0]
    by_word, by_kappa, by_target = equations.prediction_gradients(words, kappa, targets, inputs, 0, counted)
    new_words, new_targets, new_kappa = pad(words), pad(targets), padded(kappa[:, None], LINE)
    predict(new_words, new_kappa, ids(inputs), new_targets, ids([0, *negatives]), rate, 0.5, scratch())
    assert_moved(new_words, words, -rate * by_word, tolerance)
    assert_moved(new_targets, targets, -rate * by_target, tolerance)
    assert_moved(new_kappa, kappa[:, None], -rate * 0.5 * by_kappa[:, None], tolerance)


def test_skip_gram_is_prediction_with_kappa_held_at_one():
    words, targets, kappa = rows(3, 20, 0), rows(3, 20, 1), padded(np.full((3, 1), 7.0), LINE)
    by_word, _, _ = equations.prediction_gradients(words, np.ones(3), targets, [0, 1], 0, [1, 2])
    new_words = pad(words)
    predict(new_words, kappa, ids([0, 1]), pad(targets), ids([0, 1, 2]), 0.01, 0.0, scratch())
    assert_moved(new_words, words, -0.01 * by_word, 1e-3)
    assert (kappa[:, 0] == 7).all()


def test_kappa_cannot_leap():
    words, kappa = pad(np.full((1, 8), 10.0)), padded(np.full((1, 1), 0.01), LINE)
    predict(words, kappa, ids([0]), pad(np.array([[1.0] * 8, [-1.0] * 8])), ids([0, 1]), 0.1, 0.5, scratch())
    assert kappa[0, 0] == pytest.approx(0.01 + prediction.MOST_RISE)


def test_kappa_stops_at_zero():
    words, kappa = pad(np.ones((1, 8))), padded(np.full((1, 1), 0.01), LINE)
    predict(words, kappa, ids([0]), pad(np.array([[-1.0] * 8, [1.0] * 8])), ids([0, 1]), 0.1, 0.5, scratch())
    assert kappa[0, 0] == 0


@pytest.mark.parametrize("dimensions", DIMENSIONS)
def test_regulariser_is_a_gradient_step(dimensions):
    words, categories = rows(1, dimensions, 0), rows(9, dimensions, 1)
    by_word, by_category = equations.category_gradients(words[0], categories, 5)
    new_words, new_categories = pad(words), pad(categories)
    regularise(new_words, new_categories, 5, 0.1, scratch())
    assert_moved(new_words, words, -0.1 * by_word[None], 1e-4)
    assert_moved(new_categories, categories, -0.1 * by_category, 1e-4)


@pytest.mark.parametrize("dimensions", DIMENSIONS)
@pytest.mark.parametrize("negatives", [[1, 2], [0, 3, 4], list(range(1, 10))])
def test_jose_is_a_riemannian_step_that_stays_on_the_sphere(dimensions, negatives):
    anchors, words, inputs = unit(rows(8, dimensions, 0)), unit(rows(10, dimensions, 1)), [0, 1, 2, 4, 5, 7]
    counted = [negative for negative in negatives if negative != 0]
    by_anchor, by_word = equations.margin_gradients(anchors, words, inputs, 0, counted, 0.15)
    new_anchors, new_words = pad(anchors), pad(words)
    separate(new_anchors, ids(inputs), new_words, ids([0, *negatives]), 0.04, 0.15, scratch())
    assert_moved(new_anchors, anchors, equations.riemannian_step(anchors, by_anchor, 0.04) - anchors, 1e-4)
    assert_moved(new_words, words, equations.riemannian_step(words, by_word, 0.04) - words, 1e-4)
    np.testing.assert_allclose(np.linalg.norm(np.vstack([new_anchors, new_words]), axis=1), 1, atol=1e-6)


def test_the_numpy_gradients_match_finite_differences():
    words, others, kappa = rows(4, 5, 0), rows(6, 5, 1), np.linspace(0.5, 1.5, 4)
    for loss, gradients, parameters, rest in [
        (equations.prediction_loss, equations.prediction_gradients, (words, kappa, others), ([0, 2, 2], 1, [3, 3, 5])),
        (equations.category_loss, equations.category_gradients, (words[0], others), (4,)),
        (equations.margin_loss, equations.margin_gradients, (words, others), ([0, 1, 3], 1, [2, 4, 5], 0.15)),
    ]:
        for parameter, gradient in zip(parameters, gradients(*parameters, *rest), strict=True):
            assert gradient.any()
            numeric = finite_differences(lambda: loss(*parameters, *rest), parameter)  # noqa: B023
            np.testing.assert_allclose(gradient, numeric, atol=1e-6)


def test_sigmoid_is_close_everywhere():
    @njit
    def apply(values):
        for at in range(0, len(values), LANES):
            store(pointer(values), at, prediction.sigmoid(load(pointer(values), at)))

    logits = np.linspace(-40, 40, 1600)
    values = logits.astype(np.float32)
    apply(values)
    np.testing.assert_allclose(values, equations.sigmoid(logits), atol=1e-4)


def test_alias_draws_follow_the_weights():
    @njit
    def sample(table, state, count):
        return np.array([drawing.draw(pointer(state), pointer(table), len(table)) for _ in range(count)])

    weights = np.array([0, 1, 50, 3, 0, 20, 26.0])
    draws = sample(drawing.alias_table(weights), np.ones(1, np.uint64), 200_000)
    np.testing.assert_allclose(np.bincount(draws) / len(draws), weights / 100, atol=0.004)
    assert not np.isin(draws, [0, 4]).any()


def test_each_negative_serves_once_in_every_place_even_across_pieces():
    @njit
    def steps(lengths, negatives):
        waiting, taken = negatives * drawing.SPACING, np.zeros((lengths.sum(), negatives + 1), np.int32)
        draws, step = np.arange(waiting + lengths.max()).astype(np.int32), 0
        for length in lengths:
            draws[waiting : waiting + length] = waiting + step + np.arange(length)
            for at in range(length):
                drawing.take_outputs(-1, pointer(draws[at:]), negatives, pointer(taken[step + at]))
            drawing.carry_over(pointer(draws), length, waiting)
            step += length
        return taken, draws

    taken, _ = steps(np.array([3, 200, 0, 1, 96]), 3)
    assert (taken[:, 0] == -1).all()
    np.testing.assert_array_equal(taken[:, 1:], np.arange(300)[:, None] + drawing.SPACING * np.arange(3))


@pytest.mark.parametrize(("centre", "expected"), [(0, [11, 12]), (3, [11, 12, 14, 15]), (5, [13, 14])])
def test_a_window_holds_the_words_within_reach_but_not_the_centre(centre, expected):
    @njit
    def window(kept, centre, around):
        return around[: drawing.surround(pointer(kept), 6, centre, 2, pointer(around))]

    assert window(ids(range(10, 20)), centre, ids([0] * 4)).tolist() == expected


def test_eight_lanes_without_avx_give_the_same_steps(monkeypatch):
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")
    chosen = ["-k", "(gradient_step or riemannian) and 100", "-p", "no:cacheprovider"]
    done = subprocess.run([sys.executable, "-m", "pytest", __file__, *chosen], capture_output=True, check=False)
    assert done.returncode == 0, done.stdout


ARM_CHECK = """
import llvmlite.binding as llvm
from catelab.embedding.kernels import prediction, regulariser, sphere
from catelab.embedding.passes import Objective, compile_kernels

compile_kernels(Objective(1, 1, word_guidance=1.0, margin=0.1))
llvm.initialize_all_targets()
llvm.initialize_all_asmprinters()
machine = llvm.Target.from_triple("aarch64-unknown-linux-gnu").create_target_machine(codemodel="small")
for step in (prediction.predict, regulariser.regularise, sphere.separate):
    module = llvm.parse_assembly(step.inspect_llvm(step.signatures[0]))
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    print("fmla\\tv" in machine.emit_assembly(module))
"""


def test_every_step_compiles_to_neon_multiply_adds_for_arm(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    done = subprocess.run([sys.executable, "-c", ARM_CHECK], capture_output=True, text=True, check=False)
    assert done.stdout.split() == ["True"] * 3, done.stderr


@pytest.mark.parametrize("width", [1, 7, 16, 37])
def test_the_sparse_product_is_scipys(width):
    random = np.random.default_rng(0)
    matrix = sparse.csr_array(random.normal(size=(30, 20)) * (random.random((30, 20)) < 0.1))
    right, left = random.normal(size=(20, width)), random.normal(size=(30, width))
    np.testing.assert_allclose(FastSparse(matrix) @ right, matrix @ right, atol=1e-5)
    np.testing.assert_allclose(FastSparse(matrix).T @ left, matrix.T @ left, atol=1e-5)
