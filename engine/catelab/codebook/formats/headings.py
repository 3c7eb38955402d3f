"""What codebooks call their columns and fields, in the commoner languages and in other tools' exports."""

import re
from typing import Literal

from catelab.codebook.categories import label_key

Role = Literal["label", "child", "parent", "terms", "rejected", "description", "examples", "id", "parent id", "unused"]

_CATEGORY = (
    "categor(?:y|ies|ie|ía|ia|ías)|catégories?|kategori(?:e|en|a|er)?|theme|thème|thema|themen|tema|topic|concept|node"
    "|категория|тема|类别|分类|類別|主题|カテゴリー?|テーマ"
)
_WORD = (
    "seed|term|word|keyword|key word|phrase|pattern|synonym|token|search item|dicterm|entry|entries|lemma"
    "|(?:such)?begriffe?|(?:stich|schlag|such|schlüssel)?w(?:ort|örter)|terme|mots?(?: clés?)?|términos?|termin[ei]"
    "|palabras?(?: clave)?|parol[ae](?: chiave)?|palavras?(?: chave)?|termos?|(?:tref)?woord(?:en)?|(?:nyckel)?ord"
    "|słow[oa](?: kluczowe)?|(?:ключевые )?слов[оа]|термины?|关键词|关键字|词语?|キーワード|単語"
)
_NAME = "name|label|title|code|tag|nom|nombre|nome|naam|libellé|bezeichnung|kode|código|codice|名称|编码|название"
_PATTERNS: dict[Role, str] = {
    "parent id": r"parent(?: code)? (?:id|number|no)",
    "id": r"(?:(?:code|category) )?(?:id|number|no|nr|num|value)|#|n°|guid",
    "parent": (
        rf"(?:parent|main|top|super|ober|haupt) ?(?:{_CATEGORY}|code)s?(?: name)?|parent(?: name)?|net|domain"
        r"|(?:code )?(?:group|family|folder)s?(?: 1)?|gruppe|groupe|grupo|level 1"
    ),
    "child": rf"(?:sub|child|sous|unter) ?(?:sub ?)?(?:{_CATEGORY}|code)s?(?: name)?|child|subnet|level [2-9]",
    "terms": rf"(?:(?:seed|search|example|key|trigger) )?(?:{_WORD})s?(?: ?(?:words?|terms?|list|\d+))?",
    "rejected": r"(?:rejected|excluded|negative) (?:terms?|words?|keywords?)|rejected",
    "description": (
        r"(?:(?:code|brief|short|full|long|operational) )?(?:descriptions?|definitions?|memo|comment|meaning)"
        r"|explanation|desc|when to use|use when|inclusions?(?: criteria)?|includes?|beschreibung|kommentar|définition"
        r"|descripción|definición|descrizione|definizione|descrição|beschrijving|omschrijving|beskrivning|opis"
        r"|описание|描述|定义|说明|説明|定義"
    ),
    "examples": (
        r"(?:(?:typical|anchor|illustrative|sample) )?(?:examples?|quotes?|quotations?|verbatims?)"
        r"(?: (?:answers?|responses?|quotes?|texts?|\d+))?|e\.g|(?:anker)?beispiele?|exemples?|ejemplos?|esempio?"
        r"|exemplos?|voorbeeld(?:en)?|примеры?|示例|例"
    ),
    "label": (
        rf"(?:{_CATEGORY}|{_NAME})s?(?: ?(?:name|label|title))?|hierarchical name|code system|codesystem|codeliste"
        r"|sentiment|polarity|emotion|class|path|full (?:name|path)"
    ),
    "unused": (
        r"files|references|sources|frequency|häufigkeit|count|colou?r|farbe|depth|weight(?:ed|s)?|score|grounded(?:ness)?"
        r"|density|notes?|(?:created|modified)(?: \w+)?|creator|author|date|code group \d+|cod(?:ed|\.) seg.*|%.*"
        r"|exclusions?(?: criteria)?|excludes?|when not to use|do not use when|whole word|case sensitiv\w+"
        r"|starting letters|.* activated|number of .*|aggregate|nickname|documents|association|kodierregeln?"
    ),
}
_ROLES = {role: re.compile(pattern) for role, pattern in _PATTERNS.items()}
_TELLING = re.compile(rf"(?:{_CATEGORY}|{_WORD})s?")


def role_of(heading: str) -> Role | None:
    key = _key(heading)
    return next((role for role, pattern in _ROLES.items() if pattern.fullmatch(key)), None)


def is_telling(heading: str) -> bool:
    """Whether this heading alone shows a row to be the header. "Name" or "Code" might be a category."""
    return bool(_TELLING.fullmatch(_key(heading)))


def is_broad(heading: str) -> bool:
    """Whether it names the level above codes, where a sheet has both."""
    return bool(re.fullmatch(rf"(?:{_CATEGORY})s?(?: name)?", _key(heading)))


def _key(heading: str) -> str:
    return label_key(re.sub(r"[_-]|\(.*\)", " ", heading[:60].replace("(s)", "s"))).rstrip(".: ")
