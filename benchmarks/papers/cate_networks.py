"""CatE's Table 2 on places: accuracy of SWEM, CNN and HAN over frozen word vectors."""

from __future__ import annotations

import numpy as np
import torch
from sklearn.model_selection import train_test_split
from torch import Tensor, nn

from benchmarks.papers import poincare
from benchmarks.papers.common import parser, print_table
from benchmarks.papers.studies import CategoryStudy

SENTENCE, LENGTH = 20, 200
"""A document is its first LENGTH tokens. Tokens don't record where sentences end, so HAN's are runs of SENTENCE."""

PASSES, BATCH, LEARNING_RATE, DROPOUT = 12, 32, 0.003, 0.3
HIDDEN, MAPS, WINDOWS = 100, 20, (2, 3, 4, 5)


class Swem(nn.Module):
    """Mean and max pooling, then one hidden layer. Like the others, it takes words and which are not padding."""

    width = HIDDEN

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(2 * dimensions, HIDDEN)

    def forward(self, words: Tensor, real: Tensor) -> Tensor:
        highest = words.masked_fill(~real[..., None], -torch.inf).amax(1)
        return self.hidden(torch.cat([words.sum(1) / real.sum(1, keepdim=True), highest], 1)).relu()


class Cnn(nn.Module):
    width = MAPS * len(WINDOWS)

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.filters = nn.ModuleList(nn.Conv1d(dimensions, MAPS, window) for window in WINDOWS)

    def forward(self, words: Tensor, real: Tensor) -> Tensor:
        return torch.cat([each(words.mT).amax(2) for each in self.filters], 1).relu()


class Attention(nn.Module):
    """One level of HAN: a bidirectional GRU, and a weighted sum of its states."""

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.gru = nn.GRU(dimensions, HIDDEN // 2, batch_first=True, bidirectional=True)
        self.score = nn.Sequential(nn.Linear(HIDDEN, HIDDEN), nn.Tanh(), nn.Linear(HIDDEN, 1, bias=False))

    def forward(self, items: Tensor, real: Tensor) -> Tensor:
        states = self.gru(items)[0]
        return (self.score(states).masked_fill(~real[..., None], -torch.inf).softmax(1) * states).sum(1)


class Han(nn.Module):
    width = HIDDEN

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.over_words, self.over_sentences = Attention(dimensions), Attention(HIDDEN)

    def forward(self, words: Tensor, real: Tensor) -> Tensor:
        words, real = words.unflatten(1, (-1, SENTENCE)), real.unflatten(1, (-1, SENTENCE))
        used = real.any(2)
        sentences = torch.zeros(*used.shape, HIDDEN)
        sentences[used] = self.over_words(words[used], real[used])
        return self.over_sentences(sentences, used)


NETWORKS = {"SWEM": Swem, "CNN": Cnn, "HAN": Han}


def padded_tokens(study: CategoryStudy) -> Tensor:
    """A row for each labelled document, filled out with -1."""
    tokens, offsets = study.corpus.tokens, study.corpus.offsets
    at = offsets[study.documents, None] + np.arange(LENGTH)
    return torch.tensor(np.where(at < offsets[study.documents + 1, None], tokens.take(at, mode="clip"), -1))


def accuracy(study: CategoryStudy, words: np.ndarray, kind: type[Swem | Cnn | Han]) -> float:
    torch.manual_seed(0)
    # One scale for every method, so that one learning rate suits them all. The last row is the padding's.
    table = torch.tensor(np.vstack([words / words[study.corpus.tokens[::100]].std(), 0 * words[0]]))
    tokens, labels = padded_tokens(study), torch.tensor(study.labels)
    split = train_test_split(np.arange(len(labels)), test_size=0.3, stratify=study.labels, random_state=0)
    training, test = map(torch.tensor, split)
    encoder = kind(words.shape[1])
    head = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(kind.width, len(study.names)))

    def logits(batch: Tensor) -> Tensor:
        return head(encoder(table[tokens[batch]], tokens[batch] >= 0))

    optimiser = torch.optim.Adam([*encoder.parameters(), *head.parameters()], LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, PASSES)
    for _ in range(PASSES):
        for batch in training[torch.randperm(len(training))].split(BATCH):
            optimiser.zero_grad()
            nn.functional.cross_entropy(logits(batch), labels[batch]).backward()
            optimiser.step()
        schedule.step()
    head.eval()
    with torch.no_grad():
        return (logits(test).argmax(1) == labels[test]).float().mean().item()


def main() -> None:
    options = parser(__doc__).parse_args()
    torch.set_num_threads(1)
    study = CategoryStudy(options.corpora, "places", options.cache)
    vectors = {
        "fastText": study.peers.fasttext(),
        "Poincaré GloVe": poincare.tangent(study.peers.poincare_glove()),
        "BERT": study.peers.bert(),
        "CatE": study.ours().vectors.word,
    }
    print_table(
        ["Network", *vectors],
        ([name, *(accuracy(study, words, kind) for words in vectors.values())] for name, kind in NETWORKS.items()),
    )


if __name__ == "__main__":
    main()
