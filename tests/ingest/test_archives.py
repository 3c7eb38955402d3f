"""Articles, references, posts, XML records and tables in documents."""

import json

import docx
import pytest
from ingest.made_up_files import in_form, read, saved

from catelab.errors import InputError

STORIES = [("Library to open late", "It will shut at nine.\nReaders cheered."), ("Roof leaks", "Length: two metres.")]
NEWS = {
    "nexis": (
        "Job Number: 1\nDocuments (2)\n1. Library to open late\nClient/Matter: -None-\nNarrowed by: Mar 01, 2024\n",
        "{title}\nThe Bugle\nMarch {n}, 2024 Friday\nFinal Edition\nCopyright 2024 Bugle\nSection: NEWS\n"
        "Length: 9 words\nByline: Ann Lee\nBody\n{body}\n"
        "Classification\nLanguage: ENGLISH\nLoad-Date: May 2, 2024\nEnd of Document\n",
    ),
    "factiva": (
        "",
        "News\n{title}\nBy Ann Lee\n1,009 words\nMarch {n}, 2024\n09:15\nThe Bugle\nBUGL\nEnglish\n(c) 2024 Bugle\n"
        "{body}\nDocument BUGL000020240301ek310000{n}\n",
    ),
    "tagged factiva": (
        "",
        "HD {title}\nWC 9 words\nPD March {n}, 2024\nSN The Bugle\nLA English\nLP\n{body}\nNS gcat : General\n"
        "AN Document BUGL000020240301ek310000{n}\n",
    ),
    "proquest": (
        "",
        "_" * 60 + "\n{title}\nFull text: {body}\nSubject: Libraries\nTitle: {title}\nPublication title: The Bugle\n"
        "Publication date: March {n}, 2024\nProQuest document ID: {n}\n",
    ),
}


@pytest.mark.parametrize("suffix", ["txt", "docx", "rtf", "html"])
@pytest.mark.parametrize("database", NEWS)
def test_an_article_is_a_row(database, suffix):
    cover, article = NEWS[database]
    text = cover + "".join(article.format(n=n, title=title, body=body) for n, (title, body) in enumerate(STORIES, 1))
    table = read(f"a.{suffix}", in_form(suffix, text))
    assert (
        list(zip(table.column("title"), (text.replace("\n\n", "\n") for text in table.texts()), strict=True)) == STORIES
    )
    assert (table.column("date"), table.column("source")) == (["March 1, 2024", "March 2, 2024"], ["The Bugle"] * 2)


def test_old_nexis_text():
    article = (
        "   {0} of 2 DOCUMENTS\n\n   The Bugle\n\n   March {0}, 2024 Friday\n   Late Edition\n\nRoof\nleaks\n\n"
        "BYLINE: Ann Lee\n\nLENGTH: 9 words\n\nRain came\nin.\n\nLOAD-DATE: May 2, 2024\n\n   Copyright 2024 Bugle\n\n"
    )
    table = read("a.txt", "Download Request\n\n" + article.format(1) + article.format(2))
    assert table.data.to_pylist()[1:] == [
        {
            "title": "Roof leaks",
            "source": "The Bugle",
            "date": "March 2, 2024",
            "byline": "Ann Lee",
            "left out": "BYLINE: Ann Lee\nLENGTH: 9 words\nLOAD-DATE: May 2, 2024\nCopyright 2024 Bugle",
            "text": "Rain came in.",
        }
    ]


def test_one_mark_of_a_database_is_not_enough():
    for lines in (["Terms of use", "Be kind", "End of Document"], ["1 of 2", "Body", "500 words"]):
        assert read("a.txt", "\n".join(lines)).texts() == lines


@pytest.mark.parametrize(
    ("name", "heading", "entry"),
    [
        (
            "a.ris",
            "",
            "TY  - JOUR\nT1  - Loans\nAU  - Lee, A\nAU  - Bo, N\nPY  - 2020///\nN2  - {} rose\nby 5%.\nER  - \n\n",
        ),
        (
            "a.txt",
            "FN Clarivate\nVR 1.0\n",
            "PT J\nAU Lee, A\n   Bo, N\nTI Loans\nAB {} rose\n   by 5%.\nPY 2020\nER\n\n",
        ),
        ("a.nbib", "", "PMID- 1\nDP  - 2020 Mar\nTI  - Loans\nAB  - {} rose \n      by 5%.\nAU  - Lee A\n\n"),
        (
            "a.bib",
            "Scopus\n\n",
            "@ARTICLE{{{0}20,\n title = {{Loans}},\n year = 2020,\n abstract = {{{{{0}}} rose\n by 5%.}}\n}}\n",
        ),
        (
            "a.txt",
            "PT\tAU\tTI\tAB\tCR\tyear\n",
            'J\tLee\t"Loans" now\t{0} rose by 5%.\t' + "Bo N, {0} J; " * 20 + "\t2020\t\n",
        ),
        (
            "a.csv",
            "Authors,Year,Abstract,References\n",
            "Lee,2020,{0} rose by 5%.," + "Bo N. {0} journal; " * 20 + "\n",
        ),
    ],
    ids=["ris", "web of science", "pubmed", "bibtex", "web of science table", "scopus"],
)
def test_a_reference_is_a_row_and_its_abstract_the_text(name, heading, entry):
    table = read(name, heading + entry.format("Loans") + entry.format("Fines"))
    assert (table.texts(), table.column("year")) == (["Loans rose by 5%.", "Fines rose by 5%."], ["2020"] * 2)
    assert not table.warnings


WHOLE, CUT, SHORT = "A long post with an end", "A long post…", "Short"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", [{"text": CUT, "full_text": WHOLE}, {"text": SHORT, "full_text": SHORT}]),
        ("a.json", [{"text": CUT, "extended_tweet": {"full_text": WHOLE}}, {"text": SHORT}]),
        ("a.json", [{"full_text": f"RT @bo: {CUT}", "retweeted_status": {"full_text": WHOLE}}, {"full_text": SHORT}]),
        (
            "a.jsonl",
            {"data": [{"text": CUT, "note_tweet": {"text": WHOLE}}, {"text": SHORT}], "meta": {"newest_id": "2"}},
        ),
        ("tweets.js", [{"tweet": {"id": "1", "full_text": WHOLE}}, {"tweet": {"id": "2", "full_text": SHORT}}]),
    ],
)
def test_tweets_are_whole(name, content):
    assert read(name, "window.YTD.tweets.part0 = " * name.endswith(".js") + json.dumps(content)).texts() == [
        WHOLE,
        SHORT,
    ]


def test_a_reddit_thread_gives_its_post_and_every_reply():
    def listing(*children):
        return {"kind": "Listing", "data": {"children": [{"kind": kind, "data": data} for kind, data in children]}}

    replies = listing(("t1", {"body": "Me too", "replies": ""}), ("more", {"children": ["x"]}))
    thread = [
        listing(("t3", {"title": "Fines", "selftext": "Too high"})),
        listing(("t1", {"body": "Yes", "replies": replies})),
    ]
    assert read("a.json", json.dumps(thread)).texts() == ["Fines\n\nToo high", "Yes", "Me too"]


ROWS = [["id", "why"], ["1", "Too far & dark"], ["2", "Kind staff"]]


@pytest.mark.parametrize(
    ("start", "row", "end"),
    [
        ("<all><about>Survey</about><list>", "<r><id>{}</id><why>{}</why></r>", "</list></all>"),
        (
            '<?xml version="1.0" encoding="UTF-8"?><all xmlns="urn:a">',
            '<r id="{}"><why lang="en"><b>{}</b>.</why></r>',
            "</all>",
        ),
        ("<all>", '<row id="{}" why="{}"/>', "</all>"),
        ("<all>", '<row><field name="id">{}</field><field name="why">{}</field></row>', "</all>"),
    ],
)
def test_xml_records(start, row, end):
    table = read("a.xml", start + "".join(row.format(id, why.replace("&", "&amp;")) for id, why in ROWS[1:]) + end)
    assert [[id, text.rstrip(".")] for id, text in zip(table.column("id"), table.texts(), strict=True)] == ROWS[1:]


def test_broken_xml_names_its_line():
    with pytest.raises(InputError, match="XML is not valid at line 2"):
        read("a.xml", "<all>\n<r>a & b</r></all>")


def test_tables_in_documents():
    document = docx.Document()
    document.add_heading("Answers")
    for part in (ROWS[:2], ROWS[::2]):
        for row, cells in zip(document.add_table(2, 2).rows, part, strict=True):
            row.cells[0].text, row.cells[1].text = cells
    page = "<table>" + "".join(f"<tr><td>{id}</td><td>{why}</td></tr>" for id, why in ROWS)
    cell = "<Cell><Data>{}</Data></Cell>"
    sheet = "".join(f"<Row>{cell.format(id)}{cell.format(why.replace('&', '&amp;'))}</Row>" for id, why in ROWS)
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    book = f'<?xml version="1.0"?><Workbook xmlns="{space}"><Table>{sheet}</Table></Workbook>'
    for name, content in (("a.docx", saved(document)), ("a.html", page), ("a.xls", page), ("a.xls", book)):
        assert read(name, content).data.to_pydict() == {"id": ["1", "2"], "why": ["Too far & dark", "Kind staff"]}
    assert read("a.docx", saved(document), layout="prose").texts()[:2] == ["Answers", "id"]
    document.add_paragraph("A report that is mostly running text, with one small table in it, stays running text.")
    assert read("a.docx", saved(document)).options.layout == "prose"


@pytest.mark.parametrize(
    ("database", "line"),
    [("proquest", "Title: a word"), ("tagged factiva", "IN the end"), ("tagged factiva", "SN is up")],
)
def test_a_line_of_an_article_may_start_like_a_tag(database, line):
    body = f"It will shut.\n{line}\nReaders cheered."
    table = read("a.txt", NEWS[database][1].format(n=1, title="Late", body=body))
    assert (table.texts(), table.column("title")) == ([body], ["Late"])


def test_a_word_files_comments_are_said_to_be_left_out():
    document = docx.Document()
    document.add_comment(document.add_paragraph("Too far").runs, "Ask again")
    assert read("a.docx", saved(document)).notes == ("Its comments were left out.",)
