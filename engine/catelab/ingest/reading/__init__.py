"""Files, folders and archives to one table of documents."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from functools import partial
from itertools import accumulate
from pathlib import Path

from catelab.errors import InputError
from catelab.ingest.reading import limits
from catelab.ingest.reading.columns import repeated, stack
from catelab.ingest.reading.damage import damage_warnings, encoding_warnings
from catelab.ingest.reading.decoding import decode_text, detect_encoding
from catelab.ingest.reading.forms import PROSE_READERS, READERS, TEXT_READERS, reader_for
from catelab.ingest.reading.notices import without_copyright
from catelab.ingest.reading.questions import stacked
from catelab.ingest.reading.sources import Source, Unpacker, Upload, naming
from catelab.ingest.reading.speakers import without_speakers
from catelab.ingest.reading.text_column import abstract_column, with_guessed_text_column, with_whole_tweets
from catelab.ingest.table import LAYOUTS, ReadOptions, Table, listing, name_key, unique_names
from catelab.progress import Progress, silent

__all__ = ["SUFFIXES", "Upload", "decode_text", "read_table"]

SUFFIXES = (*READERS, ".zip")
_DETECT_ALL = ReadOptions()
_CHOICES = ("separator", "sheet", "header_row", "header_rows", "unit", "layout")
_ENCODING_SAMPLE = 128 * limits.MB
_FILES_AS_DOCUMENTS = 20  # fewer files than this are too few documents to learn from, so they are cut up


def read_table(
    sources: Sequence[Path | Upload],
    options: ReadOptions = _DETECT_ALL,
    usual: ReadOptions = _DETECT_ALL,
    progress: Progress = silent,
) -> Table:
    """Read everything into one table. `Table.options` says what was detected.

    Unless the options name text columns, the text is in the `usual` ones if the files have them.
    """
    if usual != _DETECT_ALL and not (options.text_columns or options.questions):
        with suppress(InputError):
            as_usual = replace(options, text_columns=usual.text_columns, questions=usual.questions)
            return read_table(sources, as_usual, progress=progress)
    if options.questions:
        return stacked(
            read_table(sources, replace(options, text_columns=options.questions, questions=()), progress=progress)
        )
    if options.unit not in (None, "line", "paragraph", "file"):
        raise InputError(f'"{options.unit}" is not a document unit. Choose line, paragraph or file.')
    if options.layout not in (None, *LAYOUTS):
        raise InputError(f'"{options.layout}" is not a layout. Choose one of: {", ".join(LAYOUTS)}.')
    if len(sources) == 1 and not _holds_files(sources[0]):
        file = Source.of(sources[0])
        table = _read_file(file, options, partial(_report, progress, file.size, 0))
    else:
        table = _read_files(sources, options, progress)
    table = replace(table, names=tuple(source.name for source in sources))
    if options.without_speakers:
        table = without_speakers(table, options.without_speakers)
    if options.text_columns:
        table = table.with_text_columns(options.text_columns)
    elif not table.text_columns:
        table = with_guessed_text_column(table)
    unused = [name for name in _CHOICES if getattr(options, name) and getattr(table.options, name) is None]
    notes = (f"The choice of {name.replace('_', ' ')} makes no difference to a file of this kind." for name in unused)
    return table.with_warnings(*damage_warnings(table)).with_notes(*notes)


def _holds_files(source: Path | Upload) -> bool:
    return source.name.lower().endswith(".zip") or (isinstance(source, Path) and source.is_dir())


def _report(progress: Progress, total: int, before: int, done: int) -> None:
    progress("Reading", (before + done) / (total + 1))


def _read_file(file: Source, options: ReadOptions, report: Callable[[int], None], is_whole: bool = False) -> Table:
    with naming(file.name):
        limits.FILE_BYTES.check(file.size)
        reader = reader_for(file)
        is_guessed = reader in TEXT_READERS and not options.encoding
        encoding = detect_encoding(file.read(min(file.size, _ENCODING_SAMPLE))) if is_guessed else options.encoding
        usual_unit = ["file"] * (is_whole and reader in PROSE_READERS)
        table = reader(file.watched(report), replace(options, encoding=encoding), *usual_unit)
        if not len(table) or not table.columns:
            remedy = "Check the header row, or choose" if table.options.header_row else "Choose"
            raise InputError(f"There are no documents in it. {remedy} a file with text in it.")
    table = with_whole_tweets(table).with_options(encoding=encoding if reader in TEXT_READERS else None)
    if abstract := abstract_column(table):
        table = without_copyright(table, abstract)
    return table.with_warnings(*encoding_warnings(table, encoding)) if is_guessed else table


def _read_files(sources: Sequence[Path | Upload], options: ReadOptions, progress: Progress) -> Table:
    tables: list[tuple[str, Table]] = []
    notes: list[str] = []
    growth = 0  # each file may be within the limits, and all of them together far beyond
    with ExitStack() as open_archives:
        unpacker = Unpacker(open_archives)
        listed = [(file, _holds_files(source)) for source in sources for file in unpacker.files(source)]
        # Mail folders hold text files named only by number.
        unknown = {file.suffix for file, _ in listed if any(map(str.isalpha, file.suffix))} - READERS.keys()
        files = [(file, was_found) for file, was_found in listed if not (was_found and file.suffix in unknown)]
        skipped = (file for file, was_found in listed if was_found and file.suffix in unknown)
        warnings = [f'Skipped "{file.name}": {file.suffix} files can\'t be read.' for file in skipped]
        starts = list(accumulate((file.size for file, _ in files), initial=0))
        with naming(sources[0].name if sources else ""):
            limits.FILE_BYTES.check(starts[-1])
        for (file, was_found), start in zip(files, starts, strict=False):
            report = partial(_report, progress, starts[-1], start)
            try:
                table = _read_file(file, options, report, is_whole=len(files) >= _FILES_AS_DOCUMENTS)
            except InputError as error:
                if not was_found:
                    raise
                warnings.append(f"Skipped {error}")
                continue
            tables.append((file.name, table))
            notes += [f'"{file.name}": {note}' for note in table.notes]
            warnings += [f'"{file.name}": {warning}' for warning in table.warnings]
            growth += max(0, table.data.nbytes - file.size)
            with naming(file.name):
                limits.UNPACKED_BYTES.check(growth)
    if not tables:
        raise InputError(" ".join(["No documents were found.", *warnings[:5], f"Add files of: {', '.join(SUFFIXES)}."]))
    combined = _combine(tables, options)
    return replace(combined, notes=(*notes, *combined.notes), warnings=(*warnings, *combined.warnings))


def _combine(named: Sequence[tuple[str, Table]], options: ReadOptions) -> Table:
    tables = [table for _, table in named]
    columns = [name for table in tables for name in table.columns]
    file_column = unique_names([*{name_key(name): name for name in columns}.values(), "file"])[-1]
    data = stack(table.data.append_column(file_column, repeated(name, len(table))) for name, table in named)
    data = data.select([*(name for name in data.column_names if name != file_column), file_column])
    found = [asdict(table.options) for table in tables]
    # An option is reported only where the files agree, so that reading with it again gives the same table.
    values = {option: {each[option] for each in found} - {None} for option in found[0]}
    agreed = ReadOptions(**{option: each.pop() for option, each in values.items() if len(each) == 1})
    sheets = tuple(dict.fromkeys(sheet for table in tables for sheet in table.sheets))
    questions = {name: text for table in tables for name, text in table.questions.items() if name in data.schema.names}
    combined = Table(
        data.combine_chunks() if len(tables) > 100 else data, agreed, sheets, questions, levels=tables[0].levels
    )
    layouts = {frozenset(map(name_key, table.columns)): table for table in tables}
    if options.text_columns:
        chosen = set(map(name_key, combined.with_text_columns(options.text_columns).text_columns))
        lacking = [name for name, table in named if chosen.isdisjoint(map(name_key, table.columns))]
        note = f"The text column is missing from {listing(lacking)}, so those rows are blank. Choose their column too."
        return combined.with_warnings(note) if lacking else combined
    # Files with different columns each bring their own text column, so that none comes out blank.
    guesses = [with_guessed_text_column(replace(table, notes=(), warnings=())) for table in layouts.values()]
    combined = combined.with_notes(*dict.fromkeys(note for guess in guesses for note in guess.notes))
    combined = combined.with_warnings(*dict.fromkeys(note for guess in guesses for note in guess.warnings))
    return combined.with_text_columns([name for guess in guesses for name in guess.text_columns])
