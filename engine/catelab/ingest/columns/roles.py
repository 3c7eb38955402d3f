"""What a column's name says that it holds."""

from __future__ import annotations

import re

from catelab.ingest.table import Table

_WORDS = {
    "date": r"\w*(?<!candi)(?<!vali)(?<!man)dates?|\w*datum|fecha|data|day|when|created|updated|submitted|published"
    r"|posted|(date)?timestamp|datetime|zeitstempel|horodateur|utc|\w*日\w*",
    "time": "time|zeit|ts",
    "duration": "duration|elapsed|spent|dauer|durée",
    "birth": r"birth\w*|dob|yob|born|geburts\w*|naissance|nacimiento|geboorte\w*",
    "id": r"(case|resp|respondent|response|record|user|row)?id|uuid|serial|zip|zipcode|postcode|plz|pin",
    "weight": r"(p|s|fin|final|sample|survey|post|design)?(weights?|wt|wgt|wght)|wt\w+"
    r"|gewicht(ung)?|poids|peso|pond\w*",
}


def is_named(table: Table, column: str, *roles: str) -> bool:
    """By whole words, so "candidate_id" is no date. A short question counts as a name."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", f"{column} {table.questions.get(column, '')[:40]}").lower()
    return any(re.fullmatch(_WORDS[role], word) for word in re.findall(r"[^\W\d_]+", name) for role in roles)
