"""Literature searches with more in them than a parser expects, and publishers' notices."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ingest.made_up_files import check_no_word_is_lost, read

ABSTRACT = "Fares deterred young riders (by 5%)."


def test_unknown_and_repeated_tags_are_kept():
    record = "TY  - JOUR\nAB  - One\nN2  - Other\nAB  - Two\nZZ  - a\nZZ  - b\nKW  - c\nd\nER  -\n"
    table = read("a.ris", f"1.\n{record}\nLink to the full text\n\n2.\nTY  - Journal Article\nN2  - Only\nER  -")
    assert table.texts() == ["One\nTwo", "Only"]
    assert [table.column(name)[0] for name in ("notes_abstract", "ZZ", "keywords")] == ["Other", "a\nb", "c\nd"]
    assert (table.notes[0], table.warnings) == ('Left out 3 lines between references: "1.".', ())


def test_web_of_science_exports_that_were_put_together():
    export = "\ufeffFN Clarivate\nVR 1.0\nPT J\nAB Fares\n   rose.\nZB 0\nZ9 1\nER\n\nEF\n"
    table = read("a.txt", export * 2)
    assert (table.texts(), table.column("ZB"), table.warnings) == (["Fares rose."] * 2, ["0"] * 2, ())


def test_a_reference_without_an_end_is_kept_and_reported():
    table = read("a.ris", "TY  - JOUR\nAB  - One\nTY  - JOUR\nAB  - Two\nER  - \nTY  - JOUR\nAB  - Thr")
    assert (table.texts(), table.warnings[0][:22]) == (["One", "Two", "Thr"], "2 references could not")


def test_bibtex_with_repeated_keys_and_fields_or_unpaired_braces():
    entries = [
        "@ARTICLE{de Wit2020,\nabstract={One},\nfunding={a},\nfunding={b},\nfunding_text 1={c},\n}",
        '@article{de Wit2020,\n abstract = "Two"\n}',
        "@article{c,\n abstract = {Three { four},\n year = {2020}\n}",
        "@article{d,\n abstract = {Five } six},\n year = {2020}\n}",
    ]
    table = read("a.bib", "\n\n".join(entries))
    assert (table.texts(), table.column("funding")[0]) == (["One", "Two", "Three four", "Five six"], "a\nb")
    assert table.warnings[0].startswith("2 references")


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"p {\textless} .05, n \textgreater{} 9", "p < .05, n > 9"),
        (r"$5 or 5% & more, 6\% \& less", "$5 or 5% & more, 6% & less"),
        (r"caf{\'e}, M\"{u}nchen, fa\c{c}ade, Stra{\ss}e, na\"{\i}ve", "café, München, façade, Straße, naïve"),
        (r"\emph{very} {\it late} \unknown{word} \BusNet ride", "very late word BusNet ride"),
        (r"$\alpha$ of ~5, Fig.~2, ``so''--so", '$α$ of ~5, Fig. 2, "so"–so'),
    ],
)
def test_tex_becomes_text(tex, text):
    assert read("a.bib", f"@article{{a,\n abstract = {{{tex}}}\n}}").texts() == [text]


@pytest.mark.parametrize(
    "written",
    [
        "{} © 2010 Example Press Ltd. All rights reserved.",
        "{}© 2020, © 2020 The Author(s). Published by Example Group.",
        "{} (C) 2015 Example B.V. All rights reserved.",
        "{} Copyright © Example Society 2012.",
        "{} Crown Copyright (c) 2011 Published by Example.",
        "{} © Example Verlag Berlin 2009.",
        "{} Published by Example Ltd.",
        "{} Â© 2014 Example.",
        "{} &copy; 2013 Example.",
        "{} Ⓒ The Example Society.",
        "{} 2017 Example Press Ltd. All rights reserved.",
        "{} Copyright Example-Verlag 2009.",
        "{} This is an open access article under the CC BY license.",
        "{} Published 2016. This article is a U.S. Government work and is in the public domain in the USA.",
        "{} (PsycInfo Database Record (c) 2020 APA, all rights reserved)",
        "{} [ABSTRACT FROM AUTHOR]\nCopyright of Transit is the property of Example and may not be copied.",
        "© 2018 Example Ltd{}",
        "© 2018 Example B.V. All rights reserved. {}",
    ],
)
def test_a_copyright_notice_is_not_the_abstract(written):
    cell = written.format(ABSTRACT)
    for name, content in ("a.ris", f"TY  - JOUR\nAB  - {cell}\nER  -"), ("a.csv", f'DOI,Abstract\n1,"{cell}"'):
        table = read(name, content)
        assert (table.texts(), table.column("left out")[0].split()) == ([ABSTRACT], written.format(" ").split())
        assert table.notes[0].startswith("Copyright notices were moved")


@pytest.mark.parametrize(
    "abstract",
    [
        "We study the law of music. Copyright protects songs. All such rights are sold.",
        "Riders were asked (a) why, (b) when and (c) how. Answers went into SPSS© and were counted.",
        "We compare two laws of music. Copyright Act 1988 is the stricter. 2017 Example Ltd accounts show why.",
    ],
)
def test_an_abstract_may_speak_of_copyright(abstract):
    assert read("a.ris", f"TY  - JOUR\nAB  - {abstract}\nER  -").texts() == [abstract]


def test_the_notices_are_not_offered_as_the_text():
    table = read("a.csv", f"Id,Abstract Note\n1,{ABSTRACT} © 2010 Example Press of Transit Ltd. All rights reserved.")
    assert table.text_columns == ("Abstract Note",)
    assert not any("--text-column" in note for note in (*table.notes, *table.warnings))


def test_bibtex_below_a_long_preamble():
    assert read("a.bib", '@string{j = "Transit"}\n' * 50 + "@article{a,\n abstract = j\n}").texts() == ["Transit"]


def test_a_second_abstract_is_no_part_of_the_firsts_notice():
    table = read("a.ris", f"TY  - JOUR\nAB  - {ABSTRACT} [ABSTRACT FROM AUTHOR]\nAB  - Fahrpreise schrecken ab.\nER  -")
    assert table.texts()[0].split() == f"{ABSTRACT} Fahrpreise schrecken ab.".split()


FORMS = {
    "ris": ("TY  - JOUR\nTI  - a\n{}ER  - \n", "{}  - {}\n"),
    "wos": ("PT J\nTI a\n{}ER\n", "{} {}\n"),
    "pubmed": ("PMID- 1\n{}\n", "{}  - {}\n"),
    "bibtex": ("@article{{a,\ntitle = {{a}},\n{}}}\n", "{} = {{{}}},\n"),
}
PIECES = st.lists(
    st.sampled_from([" ", "\n      ", "% ", " $", " {", "} ", " \\& ", ". © 2020 ", ", ", " @"]), max_size=4
)


@settings(derandomize=True, deadline=None, max_examples=120, database=None)
@given(
    form=st.sampled_from(list(FORMS)),
    records=st.lists(
        st.lists(st.tuples(st.sampled_from(["AB", "TI", "AU", "ZZ", "UR"]), PIECES), max_size=4), min_size=1, max_size=3
    ),
)
def test_no_reference_and_no_word_is_lost(form, records):
    record, field = FORMS[form]

    def fields(number, own):
        for at, (tag, pieces) in enumerate(own):
            yield field.format(tag, "".join(f"w{number}{at}x{n}{piece}" for n, piece in enumerate([*pieces, ""])))

    content = "".join(record.format("".join(fields(number, own))) for number, own in enumerate(records))
    assert len(check_no_word_is_lost("a.txt", content)) == len(records)
