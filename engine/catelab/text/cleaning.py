"""Removing what is not prose. Every pattern starts at a literal or is bounded, so time is linear in the text."""

import html
import re

from catelab.text.boilerplate import drop_boilerplate, drop_signature
from catelab.text.corpus import Corpus, TextSettings
from catelab.text.non_answers import without_deletion_marks

# Only real tag names count: newswires write companies as <Acme Corp>.
_INLINE_TAGS = "a|abbr|b|big|cite|code|em|font|i|img|ins|mark|o:p|s|small|span|strike|strong|sub|sup|tt|u|wbr"
_BLOCK_TAGS = (
    "article|aside|blockquote|body|br|button|caption|center|dd|div|dl|dt|figcaption|figure|footer|form|h[1-6]|head"
    "|header|hr|html|iframe|input|label|li|link|main|meta|nav|ol|p|pre|script|section|style|table|tbody|td|tfoot"
    "|th|thead|title|tr|ul"
)
_ATTRIBUTES = r"(?:\s(?=[^<>]{0,200}=)[^<>]{0,2000}+|\s?/?)>"
_INLINE_TAG = re.compile(rf"</?(?:{_INLINE_TAGS}){_ATTRIBUTES}", re.IGNORECASE)
_BLOCK_TAG = re.compile(rf"</?(?:{_BLOCK_TAGS}){_ATTRIBUTES}|<!doctype[^<>]*+>", re.IGNORECASE)
_HIDDEN = re.compile(
    r"<(script|style)\b[^<>]*+>(?:[^<]|<(?!/?(?:script|style)))*+</\1>|<!--(?:[^<-]|-(?!->)|<(?!!--))*+-->",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,8}\d{0,2});")

_URL = re.compile(r"(?:https?://|ftp://|www\.)[!#-;=?-~]*[\w/]", re.ASCII)
_DOMAIN = re.compile(r"@[\w-]++(?:\.[\w-]++)++", re.ASCII)
_MAILBOX_BACKWARDS = re.compile(r"[\w.+%!=-]*", re.ASCII)
_MAX_MAILBOX = 64

_ATTRIBUTION_END = re.compile(r":(?:(?<=writes:)|(?<=wrote:)|(?<=schrieb:)|(?<=écrit :)|(?<=escribió:))[ \t\r]*$", re.M)
_ATTRIBUTION_START = re.compile(r"\n[>:| \t]*+In (?:article |message )?<[^\n]*")
_MAX_ATTRIBUTION = 200
_DEVICE_FOOTER = re.compile(r"\n(?:Sent from my |Get Outlook for )[^\n]{0,30}$", re.M)
_QUOTED_LINE = re.compile(r"^[ \t]*+(?:[|:]|[A-Za-z]{1,3})?>.*|^: .*", re.M)
_EARLIER_MESSAGE = re.compile(r"\n-{2,10} ?Original Message ?-{2,10}", re.IGNORECASE)
_ENCODED_LINE = re.compile(r"\n[> ]{0,8}(?:M[!-`]{60}[!-~]*+|(?=[A-Za-z+/]{0,60}\d)[A-Za-z0-9+/]{60,}+={0,2})(?=\s|$)")


def clean(text: str, settings: TextSettings, boilerplate: frozenset[str]) -> str:
    if not settings.clean:
        return text
    text = strip_markup(text, settings)
    if "\n" in text:
        if settings.missing_codes:
            text = without_deletion_marks(text)
        if settings.drop_boilerplate:
            text = drop_boilerplate(drop_signature(text), boilerplate)
        text = "\n" + _drop_attributions(text)  # patterns find a newline much faster than a ^
        for junk in (_ATTRIBUTION_START, _DEVICE_FOOTER, _ENCODED_LINE):
            text = junk.sub("\n", text)
    if settings.drop_quotes:
        text = _drop_quotes(text)
    return _drop_addresses(text) if settings.drop_addresses else text


def preview_cleaning(corpus: Corpus, text: str) -> str:
    """What is left of a text when this corpus reads it."""
    return re.sub(r"\n\s*\n", "\n\n", clean(text, corpus.settings, corpus.boilerplate)).strip()


def strip_markup(text: str, settings: TextSettings) -> str:
    """The first step of cleaning, which gives a text the lines that boilerplate is learnt from."""
    if not settings.drop_html:
        return text
    if ";" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text)
        text = text.replace(" #39;", "'")  # feeds often lose an apostrophe's ampersand
    if "<" in text:
        text = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n\n", _HIDDEN.sub(" ", text)))
    return text


def _drop_attributions(text: str) -> str:
    """Remove the lines that introduce a quote: "Ann writes:"."""
    pieces, done = [], 0
    for match in _ATTRIBUTION_END.finditer(text):
        start = text.rfind("\n", 0, match.start()) + 1
        if match.start() - start <= _MAX_ATTRIBUTION:
            pieces.append(text[done:start])
            done = match.end()
    return "".join([*pieces, text[done:]])


def _drop_quotes(text: str) -> str:
    own = _QUOTED_LINE.sub("", _EARLIER_MESSAGE.split(text, maxsplit=1)[0])
    return own if any(map(str.isalpha, own)) else text


def _drop_addresses(text: str) -> str:
    """Leave an ellipsis for each URL and e-mail address, so that no phrase forms across it."""
    if "://" in text or "www." in text:
        text = _URL.sub("…", text)
    pieces, done = [], 0
    # Finding the @ and looking back is many times as fast as trying an address at every letter.
    for domain in _DOMAIN.finditer(text):
        before = text[max(done, domain.start() - _MAX_MAILBOX) : domain.start()]
        mailbox = _MAILBOX_BACKWARDS.match(before[::-1])
        if mailbox and mailbox[0]:
            pieces.append(text[done : domain.start() - mailbox.end()])
            done = domain.end()
    return "…".join([*pieces, text[done:]])
