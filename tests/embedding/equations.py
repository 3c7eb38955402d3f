"""The models' losses and gradients in plain NumPy, for the kernels to be checked against."""

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def prediction_loss(words, kappa, targets, inputs, positive, negatives):
    """Eqs. 6 and 7 under negative sampling."""
    scaled = kappa[inputs, None] * words[inputs]
    return -np.log(sigmoid(scaled @ targets[positive])).sum() - np.log(sigmoid(-scaled @ targets[negatives].T)).sum()


def prediction_gradients(words, kappa, targets, inputs, positive, negatives):
    outputs = [positive, *negatives]
    products = words[inputs] @ targets[outputs].T
    errors = sigmoid(kappa[inputs, None] * products) - np.eye(len(outputs))[0]
    gradients = np.zeros_like(words), np.zeros_like(kappa), np.zeros_like(targets)
    np.add.at(gradients[0], inputs, kappa[inputs, None] * errors @ targets[outputs])
    np.add.at(gradients[1], inputs, (errors * products).sum(axis=1))
    np.add.at(gradients[2], outputs, (kappa[inputs, None] * errors).T @ words[inputs])
    return gradients


def membership(word, categories):
    """Eq. 3."""
    odds = np.exp(categories @ word)
    return odds / odds.sum()


def category_loss(word, categories, label):
    """Eq. 4."""
    return -np.log(membership(word, categories)[label])


def category_gradients(word, categories, label):
    errors = membership(word, categories) - np.eye(len(categories))[label]
    return errors @ categories, np.outer(errors, word)


def margin_loss(anchors, words, inputs, positive, negatives, margin):
    gaps = (anchors[inputs] @ words[positive])[:, None] - anchors[inputs] @ words[negatives].T
    return np.maximum(0, margin - gaps).sum()


def margin_gradients(anchors, words, inputs, positive, negatives, margin):
    by_anchor, by_word = np.zeros_like(anchors), np.zeros_like(words)
    for anchor in inputs:
        for negative in negatives:
            if anchors[anchor] @ (words[positive] - words[negative]) < margin:
                by_anchor[anchor] += words[negative] - words[positive]
                by_word[positive] -= anchors[anchor]
                by_word[negative] += anchors[anchor]
    return by_anchor, by_word


def riemannian_step(points, gradients, rate):
    """JoSE's update: project onto the tangent plane, scale by angular distance, retract."""
    moved = points.copy()
    for x, gradient in zip(moved, gradients, strict=True):
        if gradient.any():
            x[:] -= rate * (1 + x @ gradient / np.linalg.norm(gradient)) * (gradient - x * (x @ gradient))
            x[:] /= np.linalg.norm(x)
    return moved
