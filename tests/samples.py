"""A generated corpus whose right answers are known."""

import random

import pyarrow as pa

from catelab.ingest.table import Table, strings

TOPICS = {
    "food": "food pizza pasta salad soup bread cheese dessert flavour portion sauce chef menu tasty spicy",
    "staff": "staff waiter waitress manager rude friendly polite helpful smile greeted apology host attentive uniform "
    "manners",
    "price": "price expensive cheap cost value money discount overpriced refund voucher budget pounds bargain fee "
    "receipt",
    "weather": "weather rain sunny cloud wind storm snow frost forecast umbrella thunder breeze drizzle fog humid",
}
WORDS = {topic: words.split() for topic, words in TOPICS.items()}
NAMES = ["food", "staff", "price"]
"""Weather has no category, so its documents are off-topic."""

_COMMON = "today visit place people evening town weekend family moment thing group corner"
FILLER = [*_COMMON.split(), "the", "and", "was", "very", "we", "it", "with", "a"]


def documents(count=1200, seed=0):
    """Texts, and the topic of each."""
    rng = random.Random(seed)
    topics = [rng.choice(list(WORDS)) for _ in range(count)]

    def sentence(topic):
        return " ".join(rng.choice(WORDS[topic] if rng.random() < 0.4 else FILLER) for _ in range(12)).capitalize()

    return [f"{sentence(topic)}. {sentence(topic)}." for topic in topics], topics


def table(columns, text_columns="text"):
    """A table of these cells by column name, each as a string."""
    cells = {name: strings(list(map(str, column))) for name, column in columns.items()}
    return Table(pa.table(cells)).with_text_columns(text_columns)
