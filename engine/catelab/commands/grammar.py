"""Every command and flag. Nothing heavy is imported here, so that help comes at once."""

from __future__ import annotations

import re
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from glob import escape, glob
from pathlib import Path

from catelab import __version__
from catelab.embedding.choices import DEFAULT_ENCODER, RANGES

_NUMBERS = {
    "iterations": "passes over the text after the warm-up",
    "warmup": "unguided passes before the first iteration",
    "dimensions": "length of the vectors",
    "window": "words on each side that count as context",
    "negatives": "negative samples for each word",
    "subsample": "threshold for skipping frequent words; 0 skips none",
    "learning_rate": "learning rate at the start",
    "guidance": "how hard the categories move the words; 0 turns off all learning from them",
    "threads": "threads to train on; several repeat exactly only with --repeatable",
    "seed": "seed of the random numbers",
}
_EXPORTS = {
    "word-vectors": "word2vec text (.txt, .vec) or binary (.bin), or .npy",
    "category-vectors": "in the same forms",
    "document-vectors": "in the same forms, a vector for each input row",
    "terms": "the term lists (.csv, .xlsx)",
    "dictionary": "entries and listed terms, or with --top 0 entries alone (.csv, .xlsx, .yaml, .dic, .txt)",
    "appendix": "each entry with its matched forms, its texts and its precision (.csv, .xlsx)",
    "codebook": "the categories with their descriptions and nesting (.xlsx, .csv, .txt, .qdc, .yaml, .dic)",
    "kappa-table": "terms from broad to specific (.csv, .xlsx)",
    "projector": "word vectors for the Embedding Projector (.zip, or a folder)",
    "report": "one offline page with the findings, a profile of each category and the methods (.html)",
    "shares": "each category's share, corrected if there is a random sample (.csv, .xlsx)",
}
EXPORTS = [flag.replace("-", "_") for flag in _EXPORTS]

_VECTORS_START = re.compile(rb"(\xef\xbb\xbf)?(\d+ \d+|\S+( -?\d*\.?\d+([eE][-+]?\d+)?){2,})\s*")


def parse(argv: list[str]) -> tuple[str, Namespace]:
    top = ArgumentParser("catelab", description="From text and a few category names to word lists and a coded table.")
    top.add_argument("--version", action="version", version=f"catelab {__version__}")
    commands = top.add_subparsers(metavar="COMMAND", required=True)
    for name, about, add_arguments in (
        ("app", "open the app in your browser", _app),
        ("train", "train on text, and save the result as a project", _train),
        ("terms", "print each category's terms", _terms),
        ("ask", "print the texts whose yes or no would teach the coder most", _ask),
        ("code", "write the table with a category for each row", _code),
        ("profile", "print what is said in each category, by whom and in what tone", _profile),
        ("export", "write vectors, lists, a dictionary or a report", _export),
        ("recover", "put back the good copy of a damaged project", _project),
    ):
        add_arguments(commands.add_parser(name, help=about, description=f"{about.capitalize()}.", allow_abbrev=False))
    if not argv or argv[0] not in commands.choices:
        top.parse_args(argv[:1] or ["--help"])  # prints help, the version or an error, and exits
    options = commands.choices[argv[0]].parse_intermixed_args(_with_pretrained_spelled_out(argv[1:]))
    if "corpus" in options:
        options.corpus = [path for given in options.corpus for path in _expanded(given)]
    return argv[0], options


def _app(parser: ArgumentParser) -> None:
    parser.add_argument("project", nargs="?", type=Path, metavar="PROJECT", help="a folder made by `catelab train`")
    parser.add_argument("--port", type=int, metavar="N", help="default: 8501, or the next free one")


def _train(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", nargs="*", type=Path, metavar="CORPUS", help="files, folders or zips; default: the project's text")
    add("--out", type=Path, required=True, metavar="PROJECT", help="a new folder, or a project to add a run to")
    add("--categories", type=Path, metavar="FILE", help='a codebook, or a line each: "name" or "Label: seed, seed"')
    add("--categories-layout", metavar="NAME", help="how to read --categories, such as columns or outline")
    add("--categories-encoding", metavar="NAME", help="the encoding of --categories; default: detected")
    add("--skip-absent-seeds", action="store_true", help="leave out seeds that never occur, as a dictionary has")
    add("--set", metavar="NAME", help="the category set to train, or to store --categories as")
    add("--example", action="store_true", help="use the State of the Union addresses and their category sets")
    add("--resume", action="store_true", help="continue the project's interrupted run as it was set up")
    _reading(parser)

    add = parser.add_argument_group("preparing the text").add_argument
    add("--min-count", type=int, metavar="N", help="leave out rarer words")
    add("--stop-words", type=Path, metavar="FILE", help="further words to keep out of the lists, one a line")
    add("--non-answer", action="append", default=[], metavar="TEXT", help="rows that say only this are no answer")
    add("--answer", action="append", default=[], metavar="TEXT", help="rows that say only this are an answer")
    add("--missing-codes", action=BooleanOptionalAction, help="take -99, [deleted] and their like for non-answers")
    add("--symbols", action=BooleanOptionalAction, help="count emoji, hashtags and handles")
    add("--no-clean", dest="clean", action="store_false", default=None, help="keep markup, addresses and boilerplate")
    add("--no-phrases", dest="phrases", action="store_false", default=None, help="train single words only")

    add = parser.add_argument_group("training (defaults suit the model and the size of the text)").add_argument
    add("--label-column", metavar="NAME", help='your own codes: labels joined by "; ", Other for none, empty if unread')
    add("--answers", dest="answered", type=Path, metavar="FILE", help="`catelab ask`'s table, with a column `answer`")
    for reach, about in ("words", "only the texts that speak of it"), ("topic", "its whole topic"):
        add(f"--by-{reach}", action="append", default=[], metavar="CATEGORY", help=f"have it take {about}")
    add("--model", metavar="NAME", help="cate (the default), word2vec or jose")
    add("--preset", metavar="NAME", help="paper: the settings and the ranking of the CatE paper")
    add(
        "--pretrained",
        nargs="?",
        metavar="MODEL|FOLDER|FILE",
        help=f"start from an encoder, or from a word2vec or GloVe file; alone, downloads {DEFAULT_ENCODER} once",
    )
    for name, about in _NUMBERS.items():
        kind = type(RANGES[name][0])
        add(f"--{name.replace('_', '-')}", type=kind, metavar="N" if kind is int else "X", help=about)
    add("--repeatable", action="store_true", default=None, help="get the same result on any number of threads")


def _terms(parser: ArgumentParser) -> None:
    _result(parser)
    _listing(parser)
    _printing(parser)


def _ask(parser: ArgumentParser) -> None:
    _result(parser)
    parser.add_argument("--top", type=int, default=5, metavar="N", help="texts for each category; default: 5")
    _printing(parser)


def _printing(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=("table", "csv", "json"), default="table")
    _guard(parser)


def _code(parser: ArgumentParser) -> None:
    _result(parser, "or, with --exact, a dictionary's file")
    parser.add_argument("corpus", nargs="*", type=Path, metavar="CORPUS", help="default: the text it was trained on")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=".csv or .xlsx")
    parser.add_argument("--round", type=int, metavar="N", help="an earlier round of the set; default: the latest")
    parser.add_argument("--report", type=Path, metavar="FILE", help="also write a report on these rows (.html)")
    parser.add_argument("--shares", type=Path, metavar="FILE", help=f"also write {_EXPORTS['shares']}")
    _sharing(parser)
    _coding(parser)
    _guard(parser)
    _reading(parser)


def _profile(parser: ArgumentParser) -> None:
    _result(parser)
    add = parser.add_argument
    add("categories", nargs="*", metavar="CATEGORY", help="or Other; default: all, after the findings across them")
    add("--format", choices=("text", "json"), default="text", help="json has every table")
    add("--tables", type=Path, metavar="FILE", help="also write every table (.xlsx, or several .csv files)")
    add("--report", type=Path, metavar="FILE", help="also write the report on all categories (.html)")
    _sharing(parser)
    _coding(parser)


def _export(parser: ArgumentParser) -> None:
    _result(parser)
    for flag, about in _EXPORTS.items():
        parser.add_argument(f"--{flag}", type=Path, metavar="FILE", help=about)
    _listing(parser)
    _sharing(parser)
    _coding(parser)


def _project(parser: ArgumentParser, about: str | None = None) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help=about)


def _result(parser: ArgumentParser, about: str | None = None) -> None:
    _project(parser, about)
    parser.add_argument("--set", metavar="NAME", help="the category set; default: that of the latest finished run")


def _listing(parser: ArgumentParser) -> None:
    parser.add_argument("--top", type=int, default=10, metavar="N", help="terms for each category; default: 10")
    parser.add_argument("--rank", choices=("evidence", "similarity", "paper"), help="default: evidence")


def _sharing(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("shares, profiles and the report").add_argument
    add("--by", action="append", default=[], metavar="COLUMN", help="split by this column; give a second for both")
    add("--by-set", metavar="NAME", help="split by the main codes of another category set")
    add(
        "--source",
        metavar="COLUMN",
        help='what rows share, such as a speaker, for the tests; "" for none; default: detected',
    )
    add("--weight", metavar="COLUMN", help='survey weights, for every share; "" for none')
    add(
        "--date-order",
        choices=("dmy", "mdy", "ymd"),
        help="for dates like 03/04/24, if they don't settle it themselves",
    )
    add("--period", metavar="NAME", help="read a --by as dates: day, week, month, quarter, year, decade or century")
    add(
        "--tone",
        action="store_true",
        help="judge each code as positive, negative, mixed or neutral; needs a project trained with --pretrained, and "
        "for English downloads a sentiment model of 270 MB once",
    )
    add("--rows-are", metavar="NAME", help='what to call the rows, such as "reviews"')
    add(
        "--sample-column",
        metavar="NAME",
        help="your codes of rows picked at random, which correct the shares and measure the accuracy; "
        "default: the app's blind check",
    )


def _coding(parser: ArgumentParser) -> None:
    about = "code by exactly the dictionary, with no model; default: as chosen in the app"
    parser.add_argument("--exact", action=BooleanOptionalAction, help=about)
    parser.add_argument("--strictness", type=float, metavar="X", help="from 0 to 1; higher codes more rows as Other")


def _guard(parser: ArgumentParser) -> None:
    about = "in CSV, put no apostrophe before text that a spreadsheet would run"
    parser.add_argument("--no-guard", dest="guard", action="store_false", help=about)


def _reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading files (detected unless given)").add_argument
    add("--text-column", action="append", default=[], metavar="NAME", help="repeat it to join several columns")
    add("--question", action="append", default=[], metavar="NAME", help="a column of open answers; repeat it for each")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--header-row", type=int, metavar="N", help="counted from 1; 0 for no header")
    add("--header-rows", type=int, metavar="N", help="how many rows deep the header is")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    add("--separator", metavar="CHARACTER", help=r"between cells; \t for a tab")
    add("--unit", choices=("line", "paragraph", "file"), help="what a document is in text or a transcript")
    layouts = ("prose", "table", "transcript", "articles", "references")
    add("--layout", choices=layouts, help="what a text, Word, PDF or HTML file holds")
    add("--without-speaker", action="append", default=[], metavar="NAME", help="leave out these turns; repeat for more")
    add("--no-mend", dest="mend", action="store_false", default=None, help="leave rows as stray quotes make them")


def _expanded(given: Path) -> list[Path]:
    """The shells of Windows leave `*.txt` to the program."""
    return sorted(map(Path, glob(escape(str(given))) or glob(str(given)))) or [given]  # noqa: PTH207


def _with_pretrained_spelled_out(argv: list[str]) -> list[str]:
    """A bare --pretrained must not swallow a corpus that happens to follow it."""
    return [
        f"--pretrained={DEFAULT_ENCODER}" if word == "--pretrained" and not _is_start(following) else word
        for word, following in zip(argv, [*argv[1:], ""], strict=False)
    ]


def _is_start(word: str) -> bool:
    if not word or word.startswith("-"):
        return False
    path = Path(word).expanduser()
    if path.is_dir():
        return (path / "tokenizer.json").is_file()
    if path.suffix in (".bin", ".vec", ".gz"):
        return True
    if path.is_file():
        with path.open("rb") as file:
            return bool(_VECTORS_START.fullmatch(file.readline(1 << 16)))
    from catelab.ingest.reading import SUFFIXES

    return not path.exists() and path.suffix.lower() not in SUFFIXES
