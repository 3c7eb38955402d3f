"""Each sample is read, and drawn as an outline: `>` for each level, then `label: typed seeds -- description`."""

import copy
import io
import zipfile

import docx
import openpyxl
import pytest
from docx.oxml.ns import qn
from docx.shared import Inches

from catelab.codebook.categories import Category
from catelab.codebook.files import CodebookFile
from catelab.errors import InputError
from catelab.ingest.reading import Upload

SEEDED = "Food: soup, bread | Room: bed, shower"
NAMED = "Food | Room"
NESTED = "[Food] | >Taste | >Portions | Room"
DESCRIBED = "Food -- Anything on meals, good or bad. | Room -- Beds and showers."


def drawn(categories):
    lines = []
    for depth, entry in categories.outline():
        line = entry.label if isinstance(entry, Category) else f"[{entry.label}]"
        if seeds := getattr(entry, "typed_seeds", ()):
            line += f": {', '.join(seeds)}"
        if entry.description:
            line += f" -- {entry.description}"
        lines.append(">" * depth + line + "".join(f" <{example}>" for example in getattr(entry, "examples", ())))
    return " | ".join(lines)


def opened(name, content):
    return CodebookFile(Upload(name, content if isinstance(content, bytes) else content.encode()))


def read(name, content, layout=None):
    return drawn(opened(name, content).read(layout).categories)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Food\n- soup\n- bread\n\nRoom\n* bed\n* shower", SEEDED),
        ("Food:\n  soup, bread\nRoom:\n\tbed\n\tshower", SEEDED),
        ("Food\nsoup\nbread\n\nRoom\nbed\nshower", SEEDED),
        ("Food\nsoup, bread\nRoom\nbed; shower", SEEDED),
        ("1. Food\n   • Soup\n   • Bread\n2. Room\n   • Bed\n   • Shower", SEEDED),
        ("# Codebook\n## Food\n- soup\n- bread\n## Room\n- bed\n- shower", SEEDED),
        ("# Food\n- soup\n- bread\n# Room\n- bed\n- shower", SEEDED),
        ("1) **Food**: soup, bread\n2) **Room:** bed, shower", SEEDED),
        ("Food = soup, bread\nRoom - bed, shower", SEEDED),
        ("Food\tsoup\tbread\nRoom\tbed\tshower", SEEDED),
        ("soup\tFood\t1\nbread\tFood\t1\nbed\tRoom\t1\nbed\tFood\t0\nshower\tRoom\t1", SEEDED),
        ("| Theme | Keywords |\n|---|---|\n| Food | soup, bread |\n| Room | bed, shower |", SEEDED),
        ("Food: soup, bread.\nRoom: bed, shower", "Food: soup, bread. | Room: bed, shower"),
        ("Food:\nsoup\nbread\nRoom:\nbed\nshower", SEEDED),
        ("Food\n-soup\n-bread\nRoom\n-bed\n-shower", SEEDED),
        ("Food; soup; bread\nRoom; bed; shower", SEEDED),
        ("Food -> soup, bread\nRoom → bed, shower", SEEDED),
        ("Food: soup,\nbread, rice", "Food: soup, bread, rice"),
        ("Help: how do i, rude staff at the gate", "Help: how do i, rude staff at the gate"),
        ("1 star\n2 stars\n3 stars", "1 star | 2 stars | 3 stars"),
        ("0: soup\n1: bed", "0: soup | 1: bed"),
        ("1. Food\n   a. Taste\n   b. Portions\n2. Room", NESTED),
        ("1. Food\n2. Room", NAMED),
        ("a) Food\nb) Room", NAMED),
        ("I. Food\nII. Room", NAMED),
        ("1 Food\n2 Room\n99 Other", NAMED),
        ("01 = Food\n02 = Room\n03 = Other (please specify)", NAMED),
        ("1\tFood\n2\tRoom", NAMED),
        ("Categories:\n- Food\n- Room", NAMED),
        ("# my list\n- Food\n- Room", NAMED),
        ("Food\n Room", NAMED),
        ("Hotel codebook\nFood\nRoom", NAMED),
        ("Discount codes\nFood", "Discount codes | Food"),
        ("Food\nRoom\n\nPool\nBar", "Food | Room | Pool | Bar"),
        ("24 hour desk\n5 star\nE. coli", "24 hour desk | 5 star | E. coli"),
        ("Age > 65: pension\nCheck-in - online\n#fail", "Age > 65: pension | Check-in - online | #fail"),
        (
            "Description: photos, listing\nNotes: pen\nName: title",
            "Description: photos, listing | Notes: pen | Name: title",
        ),
        ("Comfort, space and seating\nFood", "Comfort, space and seating | Food"),
        ("The food was cold.\nThe room was too small.", "The food was cold. | The room was too small."),
        ("Café: tea\nCafe\u0301: cake", "Café: tea, cake"),
        ("1. Food\n1.1 Taste\n1.2 Portions\n2. Room", NESTED),
        ("Food > Taste\nFood > Portions\nRoom", NESTED),
        ("Food\\Taste\nFood\\Portions\nRoom", NESTED),
        ("Food\n  Taste: bland\n  Portions\nRoom", "[Food] | >Taste: bland | >Portions | Room"),
        ("Food\n- Taste\n  - bland\n- Portions\n  - tiny", "[Food] | >Taste: bland | >Portions: tiny"),
        ("Food\n- it came to the table cold\nRoom", "[Food] | >it came to the table cold | Room"),
        ("Food: meal, soup\n  Starters: soup", "Food: meal | >Starters: soup"),
        ("Food > Price\nRoom > Price", "[Food] | >Food / Price | [Room] | >Room / Price"),
        ("Food > Taste\nFood > Other\nRoom > Size", "Food | >Taste | [Room] | >Size"),
        ("Food: Anything on meals, good or bad.\nRoom: Beds and showers.", DESCRIBED),
        ("1. Food – Anything on meals, good or bad.\n2. Room -- Beds and showers.", DESCRIBED),
        ("Food\nAnything on meals, good or bad.\n\nRoom\nBeds and showers.", DESCRIBED),
        ("1. Food\n   Anything on meals, good or bad.\n2. Room\n   Beds and showers.", DESCRIBED),
        ("Food: soup\nRoom: Beds and showers.", "Food: soup | Room -- Beds and showers."),
        ("Food: Anything on meals.\n- soup\n- bread", "Food: soup, bread -- Anything on meals."),
        (
            'Code: Food\nDefinition: Meals\nExamples: "Cold, too" "Yum"\nExclude: drinks\n\n'
            "Code: Room\nDefinition: Beds\nKeywords: bed\nExclude: pools",
            "Food -- Meals <Cold, too> <Yum> | Room: bed -- Beds",
        ),
    ],
)
def test_text(text, expected):
    assert read("a.txt", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Food,Room\nsoup,bed\nbread,shower", SEEDED),
        ("food,room,bar\nsoup,bed,gin\n,shower,rum", "food: soup | room: bed, shower | bar: gin, rum"),
        ("Food,soup,bread\nRoom,bed,shower", SEEDED),
        ("food,soup,bread\nroom,bed,", "food: soup, bread | room: bed"),
        (
            "Food,soup\nRoom,bed\nBar,gin, rum,ale\nPool,swim",
            "Food: soup | Room: bed | Bar: gin, rum, ale | Pool: swim",
        ),
        ("Food,soup\n,bread\nRoom,bed\n,shower", SEEDED),
        ("Code,python,java\nName,surname,", "Code: python, java | Name: surname"),
        ("Catégorie;Mots-clés\nFood;soup, bread\nRoom;bed, shower", SEEDED),
        ("Thema;Stichwörter\nFood;soup, bread\nRoom;bed, shower", SEEDED),
        ("word,aspect\nsoup,Food\nbread,Food\nbed,Room\nshower,Room", SEEDED),
        ("Rubrik,Ausdruck\nFood,soup\nFood,bread\nRoom,bed\nRoom,shower", SEEDED),
        ("word,score\ngood,3\nbad,-2\nso,0\nfine,0.5", "positive: good, fine | negative: bad"),
        ("0,soup,bread\n1,bed,", "0: soup, bread | 1: bed"),
        ("soup,Food\nbread,Food\nbed,Room\nshower,Room", SEEDED),
        ("DicTerm,Food,Room\nsoup,X,\nbread,X,\nbed,,X\nshower,,X", SEEDED),
        ("Food: soup, bread\nRoom: bed, shower", SEEDED),
        ("Food\n- soup\n- bread\nRoom\n- bed\n- shower", SEEDED),
        ("Theme\nFood\nRoom\nOther", NAMED),
        ("Code,Label\n1,Food\n2,Room\n99,Other", NAMED),
        ("1,Food\n2,Room", NAMED),
        ('Code,Definition\nFood,"Anything on meals, good or bad."\nRoom,Beds and showers.', DESCRIBED),
        ('Food,"Anything on meals, good or bad."\nRoom,Beds and showers.', DESCRIBED),
        ("Hotel study,,\nCode,Example 1,Example 2\nFood,Cold,Yum", "Food <Cold> <Yum>"),
        ("Theme,Code\nFood,Taste\n,Portions\nRoom,", NESTED),
        ("Category,Subcategory\nFood,Taste\nFood,Portions\nRoom,", NESTED),
        ("Net,Code,Label\nFood,101,Taste\nFood,102,Portions\n,201,Room", NESTED),
        ("No.,Name\n1,Food\n1.1,Taste\n1.2,Portions\n2,Room", NESTED),
        ("Food,\n,Taste\n,Portions\nRoom,", NESTED),
        ("name,parent\nTaste,Food\nPortions,Food\nFood,Stay", "[Stay] | >[Food] | >>Taste | >>Portions"),
        # NVivo, MAXQDA twice, ATLAS.ti twice, Dedoose, MAXDictio
        ("Name,Hierarchical Name,Files\nFood,Nodes\\\\Food,2\nTaste,Nodes\\\\Food\\Taste,1", "[Food] | >Taste"),
        ("Code System,,Memo,Frequency\nCode System,,,9\nFood,,,4\n,Taste,,2\n,Portions,,2\nRoom,,,1", NESTED),
        ("Color,Parent code,Code,Cod. seg. (all documents)\n●,Food,Taste,3\n●,Food,Portions,2\n●,,Room,1", NESTED),
        ("Code,Comment,Code Group 1\nTaste,,Food\nPortions,,Food\nRoom,,", NESTED),
        ("Code,Comment\nFood,Meals\nFood: Taste,Flavour", "[Food] -- Meals | >Taste -- Flavour"),
        ("Id,Parent Id,Depth,Title,Description\n1,,0,Food,\n2,1,1,Taste,\n3,1,1,Portions,\n4,,0,Room,", NESTED),
        (
            "Category,Search item,Whole word,Starting letters,Search item activated\n"
            "Food,soup,1,0,1\nFood,bak,0,1,1\nFood,fish,0,0,1\nFood,tea,1,0,0",
            "Food: soup, bak*, *fish*",
        ),
    ],
)
def test_tables(text, expected):
    assert read("a.csv", text) == expected


REFI = """<?xml version="1.0" encoding="UTF-8"?><{0} xmlns="urn:QDA-XML:{1}:1.0">{2}<Codes>
<Code name="Food"><Description>Meals,
of any kind.</Description><Code name="Taste"/></Code><Code name="Other"/></Codes>{3}</{0}>"""
CNODES = (
    '<cnode name="Food" desc="Meals"><pnode name="soup*"/><cnode name="Taste"><pnode name=" too hot "/></cnode></cnode>'
)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.yml", "Food:\n  __: [meal]\n  Taste: [too hot, 'salt*']", "Food: meal | >Food / Taste: too hot, salt*"),
        ("a.yml", "categories:\n  Food: Anything on meals, good or bad.\n  Room: Beds and showers.", DESCRIBED),
        ("a.yml", "Food:\n  - meal\n  - Taste:\n    - bland", "Food: meal | >Food / Taste: bland"),
        (
            "a.yml",
            "Shop:\n  Name: [brand]\n  Description: [photo]",
            "[Shop] | >Shop / Name: brand | >Shop / Description: photo",
        ),
        ("a.yml", "Food:\n  description: Meals, mostly\n  keywords: [soup]", "Food: soup -- Meals, mostly"),
        (
            "a.json",
            '{"codes": [{"name": "Food", "children": [{"name": "Taste"}, "Portions"]}, {"name": "Room"}]}',
            NESTED,
        ),
        ("a.dic", "%\n1\tFood\n2\tTaste\n%\nmeal\t1\nbland\t1\t2", "Food: meal | >Taste: bland"),
        ("a.dic", "%\n1\tFood\n\t2\tTaste\n3\tRoom\n%\nbland\t2\nbed 3", "[Food] | >Taste: bland | Room: bed"),
        ("a.dic", "%\n1\tA\n2\tB\n%\nx\t1\t2\ny\t1\nz\t1\nkind of\t2", "A: y, z | B: x, kind of"),
        (
            "a.cat",
            "FOOD\n\tMEAL* (1)\n\tTASTE\n\t\tTOO_HOT (1)\n\t\t@R [HOT NEAR TEA /A /S5] (1)",
            "FOOD: meal* | >TASTE: too hot",
        ),
        ("a.lc3", "#Hotel\n+Food#ff0000\nsoup\nbread\n+Room#00ff00\nbed\nshower", SEEDED),
        (
            "a.ykd",
            f'<dictionary><cnode name="Hotel">{CNODES}</cnode></dictionary>',
            "Food: soup* -- Meals | >Taste: too hot",
        ),
        ("a.lcd", f"<dictionary>{CNODES}</dictionary>", "Food: soup* -- Meals | >Taste: too hot"),
        ("a.qdc", REFI.format("CodeBook", "codebook", "", ""), "[Food] -- Meals, of any kind. | >Taste"),
    ],
)
def test_other_tools_formats(name, text, expected):
    assert read(name, text) == expected


def saved(document):
    out = io.BytesIO()
    document.save(out)
    return out.getvalue()


def test_the_codebook_of_a_refi_project():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("project.qde", REFI.format("Project", "project", "<CodeBook>", "</CodeBook>"))
    assert read("a.qdpx", out.getvalue()) == "[Food] -- Meals, of any kind. | >Taste"


def test_word_paragraphs():
    document = docx.Document()
    document.add_paragraph("Hotel study", "Title")
    for name, description, seeds in (("Food", "Anything on meals.", ["soup", "bread"]), ("Room", "", ["bed"])):
        document.add_heading(name)
        document.add_paragraph(description)
        for seed in seeds:
            document.add_paragraph(seed, "List Bullet")
    assert read("a.docx", saved(document)) == "Food: soup, bread -- Anything on meals. | Room: bed"


@pytest.mark.parametrize(
    ("style", "expected"), [("List Number", NESTED), ("List Bullet", "Food: taste, portions | Room")]
)
def test_a_word_list_with_levels(style, expected):
    document = docx.Document()
    for text, level in (("Food", 0), ("Taste", 1), ("Portions", 1), ("Room", 0)):
        numbering = document.add_paragraph(text)._p.get_or_add_pPr().get_or_add_numPr()
        numbering.get_or_add_ilvl().val = level
        numbering.get_or_add_numId().val = document.styles[style].element.pPr.numPr.numId.val
    for level in document.part.numbering_part.element.xpath("//w:lvl"):
        level.addnext(deeper := copy.deepcopy(level))
        deeper.set(qn("w:ilvl"), "1")
    assert read("a.docx", saved(document)) == expected


def test_a_word_table_that_nests_by_indents():
    document = docx.Document()
    document.add_paragraph("Codes")
    table = document.add_table(0, 3)
    for row in [("Name", "Description", "Files"), ("Food", "Meals", "2"), ("Taste", "", "1"), ("Room", "", "1")]:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    table.cell(2, 0).paragraphs[0].paragraph_format.left_indent = Inches(0.2)
    assert read("a.docx", saved(document)) == "[Food] -- Meals | >Taste | Room"


def test_a_category_a_sheet():
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, words in {"Food": ["soup", "bread"], "Room": ["bed", "shower"]}.items():
        sheet = book.create_sheet(name)
        for word in words:
            sheet.append([word])
    assert read("a.xlsx", saved(book)) == SEEDED


@pytest.mark.parametrize(
    ("name", "text", "note"),
    [
        ("a.txt", "Food\nother: misc", '"other" is taken as the automatic Other'),
        (
            "a.dic",
            "%\n1\tA\n2\tB\n%\nx\t1\nkind\t<of>2/1\nlike\t(02 1)1/2",
            '2 conditional entries were left out: "kind"',
        ),
        ("a.csv", "A,x,y\nB,x,z", 'a seed of the smallest: "x"'),
        ("a.csv", "Code,Definition,Owner\nFood,Meals,Ann", '1 column was left out: "Owner"'),
    ],
)
def test_what_is_left_out_is_noted(name, text, note):
    assert note in " ".join(opened(name, text).read().notes)


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_a_guessed_encoding_is_told_and_can_be_chosen(name):
    content = "Jízdné: příliš drahé\nPosádka: nepříjemná".encode("cp1250")
    assert "--categories-encoding" in opened(name, content).read().notes[0]
    chosen = CodebookFile(Upload(name, content), "cp1250").read()
    assert (chosen.categories.seeds, chosen.notes) == (["příliš drahé", "nepříjemná"], ())


def test_a_file_that_can_be_read_two_ways_says_so_and_is_read_as_told():
    text = "Food\n- Taste\n- Portions\nRoom"
    assert opened("a.txt", text).is_ambiguous
    assert list(opened("a.txt", text).readings) == ["seeds", "outline", "names"]
    assert read("a.txt", text, "outline") == NESTED
    assert read("a.csv", "food,room\nsoup,bed\nbread,shower", "columns") == SEEDED.lower()
    assert not opened("a.txt", "Food: soup\nRoom").is_ambiguous
    with pytest.raises(InputError, match="Choose one of: seeds"):
        read("a.txt", text, "columns")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.qdc", "<CodeBook><Codes>", "XML is damaged"),
        ("a.xml", "<rows/>", "not a REFI-QDA codebook"),
        ("a.txt", "Food: soup\nRoom: soup", "a seed of both"),
        ("a.csv", "name,parent\na,b\nb,a", "nested deeper"),
        ("a.docx", "not Word", "damaged"),
        pytest.param(
            "a.txt", "\n".join(f"this is answer number {n}" for n in range(5000)), "limit is 200", id="a corpus"
        ),
    ],
)
def test_refusals_name_the_cause(name, text, message):
    with pytest.raises(InputError, match=message):
        read(name, text)
