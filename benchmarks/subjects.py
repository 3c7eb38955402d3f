"""Category names with the texts that are truly theirs, from broad sections to rare subjects.

The corpora's own labels are the truth, except in the tasks of rare words. There a model-written pattern stands in.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from benchmarks.corpora import task_specs
from benchmarks.prepared import Source


class Subjects(NamedTuple):
    source: Source
    column: str | None  # of labels; None if the names have patterns
    names: dict[str, list[str]]  # each with its labels, or its pattern
    reach: Literal["words", "topic", "either"]  # what an analyst would mostly mean by them
    is_complete: bool = False  # a row whose label has no name may be any name's, as "world-cup" may be soccer's

    def truth(self, table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Names by rows, and the rows that have a label."""
        if not self.column:
            lowered = table.text.str.lower()
            return np.array([lowered.str.contains(own[0]) for own in self.names.values()]), np.ones(len(table), bool)
        cells = [set(cell) if isinstance(cell, np.ndarray) else {cell} for cell in table[self.column]]
        truth = [[not cell.isdisjoint(own) for cell in cells] for own in self.names.values()]
        return np.array(truth), np.any(truth, axis=0) if self.is_complete else table[self.column].notna().to_numpy()

    @property
    def say(self) -> float:
        """In a fit. A pattern is a rough judge, and short feedback is meant to have the encoder."""
        return 0.3 if not self.column or (self.column == "labels" and not self.source.pretrained) else 1.0

    @property
    def has_several(self) -> bool:
        """Whether a row can have several labels, so that further codes count too."""
        return self.column in (None, "labels", "topics")


def _names(spelled: str) -> dict[str, list[str]]:
    """From "name=label, name"."""
    return {entry.split("=")[0]: [entry.split("=")[-1]] for entry in spelled.split(", ")}


_POLICIES = _names(
    "economy=Macroeconomics, jobs=Labor, welfare=Social Welfare, science=Technology, military=Defense, "
    "schools=Education, farmers=Agriculture, pollution=Environment, drugs=Law and Crime, highways=Transportation"
)
_GOODS = Source("reuters", having="topics")
_RENAMED = {
    "agendas": Subjects(Source("agendas"), "label", _POLICIES, "words"),
    "addresses": Subjects(Source("addresses"), "label", _POLICIES, "words"),
    "goods": Subjects(
        _GOODS,
        "topics",
        _names("wheat, corn, cotton, zinc, silver, tin, soybeans=soybean, rice, chemicals=pet-chem, shipping=ship"),
        "words",
    ),
    "sports": Subjects(
        Source("nyt_sports"),
        "sport",
        _names("olympics, cycling, skiing, sailing, rugby, cricket, horse=horse-racing, nascar=autoracing"),
        "words",
    ),
    "bbc": Subjects(
        Source("bbc"),
        "label",
        _names("sports=sport, economy=business, government=politics, tech, film=entertainment"),
        "topic",
    ),
    "agnews": Subjects(
        Source("agnews"), "label", _names("world=World, sport=Sports, economy=Business, science=Sci/Tech"), "topic"
    ),
    "chinese": Subjects(
        Source("headlines_zh"),
        "label",
        _names("警方=society, 科技=science, 总统=politics, 网游=game, 房价=realty, 高考=education, 明星=entertainment"),
        "topic",
    ),
}
_RARE_WORDS = {
    "addresses": "slavery=slave|emancipat, terrorism=terror|qa[ei]da, railroads=railr|railw, pensions=pension, "
    "fisheries=fisher|fishing, forests=forest|timber, tariff=tariff|duties on|import dut, indians=indian|tribe, "
    "lighthouses=light-?house, cancer, internet=internet|online|cyber, recession=recession|downturn|depression",
    "agnews": r"oil=\boil\b|crude|opec, iraq=iraq|baghdad|fallujah, olympics=olympi|athens, airlines=airlin|airways, "
    "golf=golf|pga|ryder, spam=spam|phishing, hurricane=hurricane|typhoon|storm, linux=linux|open.source",
    "bbc": "rugby=rugby|six nations, tennis=tennis|wimbledon|australian open, immigration=immigra|asylum, "
    "spam=spam|phishing, oscars=oscar, pensions=pension, doping=doping|drugs? test|steroid, airlines=airlin|airways",
    "yelp": r"beer=beer|\bales?\b|guinness|lager, parking=parking|valet, dessert=dessert|cake|pudding|ice cream, "
    r"music=music|\bband|\bdj\b, price=price|expensive|cheap, vegetarian=vegetarian|vegan, breakfast=breakfast|brunch",
    "newsgroups": r"printers=printer|laserjet|deskjet, insurance=insur, homosexuality=homosex|\bgays?\b, abortion, "
    r"helmets=helmet, taxes=\btax, modem",
    "imdb": r"zombies=zombie|undead, soundtrack=soundtrack|\bmusic, vampires=vampir|dracula, "
    "animation=animat|cartoon, racism=racis|racial",
    "news_de": "flüchtlinge=flüchtling|asyl, apple=apple|iphone, griechenland=griech, polizei=polizei|polizist",
    "headlines_zh": "基金, 考研, 手机, 地震, 黄金=黄金|金价",
}


def all_subjects(corpora: Path) -> dict[str, Subjects]:
    def by_name(spec: dict) -> dict[str, list[str]]:
        return {name: [label for label, own in spec["names"].items() if own == name] for name in spec["names"].values()}

    def specs(file: str) -> dict[str, dict]:
        return json.loads((corpora / file).read_text(encoding="utf-8"))

    found = {}
    for name, spec in task_specs(corpora).items():
        source = Source(Path(spec["corpus"]).stem, spec.get("rows"), pretrained="--pretrained" in spec.get("flags", ()))
        reach = {"places": "words", "topics": "words", "newsgroups": "either"}.get(name, "topic")
        found[name] = Subjects(source, spec["label_column"], by_name(spec), reach, is_complete=True)
    for name, spec in specs("subjects.json").items():
        if name != "sections":  # two names of agnews
            source = _GOODS if name == "goods" else Source(name)
            found[name] = Subjects(source, spec["label_column"], by_name(spec), "words")
    for name, spec in specs("feedback.json").items():
        found[name] = Subjects(Source(name), "labels", by_name(spec), "words")
        found[f"{name}, pretrained"] = Subjects(Source(name, pretrained=True), "labels", by_name(spec), "either")
    for name, rows in ("agendas", None), ("goods", 4000), ("bbc", 500):
        source = found[name].source._replace(rows=rows, pretrained=True)
        found[f"{name}, pretrained"] = found[name]._replace(source=source)
    found |= {f"{name}, other names": own for name, own in _RENAMED.items()}
    return found | {
        f"{c}, rare words": Subjects(Source(c), None, _names(own), "words") for c, own in _RARE_WORDS.items()
    }
