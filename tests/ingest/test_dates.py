import pytest
import samples

from catelab.errors import InputError
from catelab.ingest.columns.dates import AmbiguousDates, date_columns, read_dates
from catelab.ingest.columns.periods import over_time


def table_of(**columns):
    return samples.table(columns | {"text": ["2024"] * max(map(len, columns.values()))})


def days(cells, order=None):
    return read_dates(table_of(when=cells), "when", order).days.astype(str).tolist()


@pytest.mark.parametrize(
    ("cell", "day", "finest"),
    [
        ("1790", "1790-01-01", "year"),
        (" 2024.0", "2024-01-01", "year"),
        ("2024-03", "2024-03-01", "month"),
        ("Sept 2024", "2024-09-01", "month"),
        ("Q3 2024", "2024-07-01", "quarter"),
        ("2024-03-04T23:30:00+01:00", "2024-03-04", "day"),
        ("2024/3/4 9:15", "2024-03-04", "day"),
        ("20240304", "2024-03-04", "day"),
        ("2024年3月4日", "2024-03-04", "day"),
        ("Mon, 4 Mar 2024 10:00:00 GMT", "2024-03-04", "day"),
        ("March 4th, 2024 at 3:00 PM", "2024-03-04", "day"),
        ("Mon Mar 04 10:00:00 +0000 2024", "2024-03-04", "day"),
        ("4. März 2024", "2024-03-04", "day"),
        ("4 de marzo de 2024", "2024-03-04", "day"),
        ("45296", "2024-01-05", "day"),
        ("45296.75", "2024-01-05", "day"),
        ("1709546400.0", "2024-03-04", "day"),
        ("1709546400000", "2024-03-04", "day"),
        ("04-MAR-70", "1970-03-04", "day"),
        ("2024.3.4", "2024-03-04", "day"),
        ("03/03/2024", "2024-03-03", "day"),
        ("15/06/55", "1955-06-15", "day"),
        ("02/Mär/24 9:00 AM", "2024-03-02", "day"),
        ("Dienstag, 2. Januar 2024 um 10:00:12 Mitteleuropäische Normalzeit", "2024-01-02", "day"),
        ("mar. 9 janv. 2024 à 10h30", "2024-01-09", "day"),
        ("5 марта 2024 г.", "2024-03-05", "day"),
        ("14 października 2024", "2024-10-14", "day"),
        ("3 Şubat 2024 Cumartesi", "2024-02-03", "day"),
        ("25.3.2024 klo 14.05", "2024-03-25", "day"),
        ("25.03.2024", "2024-03-25", "day"),
        ("2024. 3. 4. 오후 3:00", "2024-03-04", "day"),
        ("2024-Mar-04", "2024-03-04", "day"),
        ("Jan-24", "2024-01-01", "month"),
        ("03/2024", "2024-03-01", "month"),
    ],
)
def test_forms(cell, day, finest):
    dates = read_dates(table_of(when=[cell]), "when")
    assert (str(dates.days[0]), dates.finest) == (day, finest)


def test_one_telling_cell_settles_the_order():
    assert days(["03/04/2024", "25/04/2024"])[0] == "2024-04-03"
    assert days(["03/04/2024 10:00", "04/25/2024 11:00"])[0] == "2024-03-04"


def test_an_open_order_is_a_question_that_can_be_answered():
    cells = ["01/01/2024", "03/04/2024"]
    with pytest.raises(AmbiguousDates, match=r"is 03/04/2024 3 April 2024 or 4 March 2024\?") as raised:
        days(cells)
    assert raised.value.choices == {"dmy": "Day first: 3 April 2024", "mdy": "Month first: 4 March 2024"}
    assert [days(cells, order)[1] for order in raised.value.choices] == ["2024-04-03", "2024-03-04"]


@pytest.mark.parametrize("cells", [["25/04/2024", "04/25/2024"], ["24-03-15", "24-04-16"], ["Wed, 03/04/2024"]])
def test_mixed_orders_short_years_and_weekdays_are_questions_too(cells):
    with pytest.raises(AmbiguousDates):
        days(cells)


def test_unreadable_cells_have_no_date():
    dates = read_dates(table_of(when=["2024-02-29", "2023-02-29", " ", "soon", "soon"]), "when")
    assert dates.days.astype(str).tolist() == ["2024-02-29", *["NaT"] * 4]
    with pytest.raises(InputError, match="no years or dates"):
        days(["soon"])


def test_only_date_columns_are_offered():
    table = table_of(year=["1999", ""], sent=["03/04/2024"] * 2, id=["1001", "1002"], age=["34", "51"], no=["", ""])
    assert date_columns(table) == ["year", "sent"]


@pytest.mark.parametrize("cell", ["34", "25-34", "1.2.3", "123456", "1999.5", "-1999", "May", "4 May", "3 4 2024"])
def test_other_numbers_and_names_are_not_dates(cell):
    assert days(["2024", cell])[1] == "NaT"


def test_a_count_is_a_date_only_in_a_column_that_is_named_like_one():
    table = table_of(Date=["45296", "45311"], income=["45296", "45311"], created_utc=["1709546400", "1709546401"])
    assert date_columns(table) == ["Date", "created_utc"]


def test_ids_and_durations_are_no_dates_and_births_come_last():
    numbers = ["45296", "45311"]
    table = table_of(dob=["1950-01-01"] * 2, candidate_id=["1999", "2001"], response_time_ms=numbers, StartDate=numbers)
    assert date_columns(table) == ["StartDate", "dob"]


def test_short_years_are_not_scattered_over_decades():
    assert days(["02/01/24", "15/02/24", "28/03/24"]) == ["2024-01-02", "2024-02-15", "2024-03-28"]


def test_a_placeholder_or_a_bare_year_forbids_no_months():
    cells = ["1900-01-01", "2024", *(f"2024-0{month}-15" for month in (1, 2, 3) for _ in range(10))]
    months = over_time(table_of(when=cells), "when", "month")
    assert months.names == ["Jan 2024", "Feb 2024", "Mar 2024"]
    assert months.notes[1].endswith('2 rows, such as "1900-01-01", "2024".')


def test_what_excel_half_swapped_is_swapped_back():
    assert days(["2024-05-01", "2024-11-02", "14/01/2024", "20/02/2024"])[:2] == ["2024-01-05", "2024-02-11"]
    assert days(["2024-01-05", "2024-02-11", "14/01/2024", "20/02/2024"])[:2] == ["2024-01-05", "2024-02-11"]
