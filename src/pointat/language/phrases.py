"""Taking the name out of a phrase, by dropping "click the", "button" and "to save the file"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pointat.language.query import Wording

_ROLE_WORDS = {
    "menu_item": r"menu (?:item|entry|option|command)|list (?:item|entry)|item|entry|command"
    r"|(?:search )?result|submenu",
    "radio": r"radio(?: button| option)?",
    "checkbox": r"check ?box|tick ?box",
    "switch": r"toggle(?: switch| button)?|switch",
    "dropdown": r"drop[- ]?down(?: menu| list| box)?|combo ?box|select(?:or| box)|picker|chooser",
    "input": r"(?:text |input |entry |form )?field|(?:text|input|edit|spin) ?(?:box|area)|input|spinner|(?<=search )bar"
    r"|(?<=address )bar",
    "box": r"box",
    "icon": r"(?:toolbar )?icon(?: button)?|toolbar button|symbol|glyph",
    "button": r"button|btn|tool|control",
    "link": r"link",
    "tab": r"(?:sheet )?tab",
    "menu": r"menu",
    "option": r"option|setting|category|chip|tile",
    "image": r"thumbnail|avatar",
    "text": r"label|(?:column )?(?:heading|header)|cell|^(?:text|value|amount|number|word|letter|name|price|one)",
    "title": r"card|panel|pane|section|dialog|group|widget|row|column",
}
_ROLE = "|".join(f"(?P<{hint}>{words})" for hint, words in _ROLE_WORDS.items())
_ROLE_LAST = re.compile(rf"(?:^|\s)(?:{_ROLE})$", re.IGNORECASE)
_ROLE_FIRST = re.compile(
    rf"^(?:{_ROLE}) (?:labell?ed|called|named|titled|that says|saying|marked|containing|showing|for|to|that|with) ",
    re.IGNORECASE,
)
# Verbs that may only wrap the name ("open Settings") or be part of it ("Open Recent"), and what they hint at.
_VERBS = {
    "input": r"(?:type|enter|fill)(?: in| out| into)?|focus(?: on)?",
    "switch": r"(?:turn|switch) (?:on|off)|enable|disable|toggle",
    "checkbox": r"(?:un)?(?:tick|check)",
    "dropdown": r"change|set",
    "any": r"select(?:ing)?|choose|pick|open(?: up)?|(?:go|switch|navigate|jump|head) to|use|find|locate"
    r"|launch|visit|view|see|show|activate",
}
_VERB = re.compile("^(?:" + "|".join(f"(?P<{hint}>{verbs})" for hint, verbs in _VERBS.items()) + ") ", re.IGNORECASE)
_CLICK = re.compile(
    r"(?:^|^.{0,90}?(?:,|\band|\bthen|\bplease|\bnow|\bby) )(?:(?:double|right|left|long)[- ]?)?"
    r"(?:click(?:ing)?|tap|press|hit|push|hover over)(?: on| in| into| inside| at)? (?=\S)",
    re.IGNORECASE,
)
_TYPING = re.compile(
    r"^(?:type|enter|write|put|input|paste) .+? (?:in|into) (?=the |.+ (?:field|box|bar)$)", re.IGNORECASE
)
_ARTICLE = re.compile(r"^(?:the|an?|my|this|that) (?=\S)", re.IGNORECASE)
_CLAUSE = re.compile(r",? (?:to|in order to|so|because|or|and|for|which|that|if|before|after) |, | \(", re.IGNORECASE)
_GIVES_VALUE = re.compile(r"(?:type|enter|fill|set|change) ", re.IGNORECASE)
_LOOKS = re.compile(
    r"(?:(?:red|green|blue|yellow|orange|purple|gr[ae]y|black|white|small|little|tiny|big|large|round)(?: |$))+",
    re.IGNORECASE,
)
_NEVER_IN_LABELS = ("button", "icon", "checkbox", "radio", "dropdown", "input", "switch")
QUOTED = re.compile(r"""(?<!\w)(?:"([^"]+)"|“([^”]+)”|'(.+?)'|‘(.+?)’|`([^`]+)`)(?!\w)""")


def unwrapped(instruction: str) -> tuple[str, bool]:
    """The instruction without "click on" and what leads up to it, and whether it had any."""
    text = re.sub(r"^please,? |(?<=[^.]{2})[.!]$|,? please\.?$", "", " ".join(instruction.split()), flags=re.IGNORECASE)
    match = _CLICK.match(masked(text)) or _TYPING.match(masked(text))
    return (text[match.end() :], True) if match else (text, False)


def masked(text: str) -> str:
    """The text with what it quotes blanked out, so that no pattern sees inside quotes."""
    return QUOTED.sub(lambda match: "\x00" * len(match[0]), text)


def wordings_of(phrase: str, *, named: bool = False) -> tuple[Wording, ...]:
    """From the whole phrase down to its barest name."""
    whole = Wording(phrase.strip(" ,"), named=named)
    forms = [whole]
    for clause in list(_CLAUSE.finditer(masked(whole.text)))[:2]:
        head = whole.text[: clause.start()]
        if named or len(whole.text.split()) > 6 or _ROLE_LAST.search(head):
            forms.append(replace(whole, text=head, dropped_clause=True))
    found = [wording for form in forms for wording in _wordings(form)]
    quotes = [_bare(replace(whole, text=quote[0], dropped_clause=True)) for quote in QUOTED.finditer(whole.text)]
    if any(wording.exact for wording in found) and not _GIVES_VALUE.match(whole.text):
        return tuple(dict.fromkeys(wording for wording in found if wording.exact))
    return tuple(dict.fromkeys(found + quotes[:1])) or (whole,)


def _wordings(form: Wording) -> Iterator[Wording]:
    literal, bare = _unarticled(form), _bare(form)
    verb = _VERB.match(form.text)
    # "The Save button" is never the whole of a label, but "New Tab" may be.
    if bare == literal or not (literal.named and bare.hint in _NEVER_IN_LABELS):
        yield literal
    if verb:
        hint = "" if verb.lastgroup == "any" else str(verb.lastgroup)
        bare = _bare(replace(form, text=form.text[verb.end() :], hint=hint, dropped_verb=True))
    if bare.text or not bare.dropped_clause:
        yield bare
    if looks := _LOOKS.match(bare.text):
        yield replace(bare, text=bare.text[looks.end() :], dropped_clause=True)


def _unarticled(wording: Wording) -> Wording:
    article = _ARTICLE.match(wording.text)
    return replace(wording, text=wording.text[article.end() :], named=True) if article else wording


def _part_of_the_name(role: re.Match[str], wording: Wording) -> bool:
    """ "Insert Link" is no link and "delete this row" no row, but "Save Button" is a button."""
    if role.lastgroup in (*_NEVER_IN_LABELS, "tab", "menu"):
        return False
    if role.start() == 0:
        return role.lastgroup == "text" and role[0][0].isupper()  # "The Price" is a heading, "the price" any text.
    return role[0].strip()[0].isupper() or (role.lastgroup in ("text", "title") and not wording.named)


def _bare(wording: Wording) -> Wording:
    wording = _unarticled(wording)
    hidden = masked(wording.text)
    role = _ROLE_LAST.search(hidden) or (_ROLE_FIRST.match(hidden) if wording.named else None)
    if role and not _part_of_the_name(role, wording):
        rest = (wording.text[: role.start()] + wording.text[role.end() :]).strip()
        wording = _unarticled(replace(wording, text=rest, hint=str(role.lastgroup), dropped_role=True, named=True))
    if quote := QUOTED.fullmatch(wording.text):
        return replace(wording, text=quote[quote.lastindex or 0], exact=True, named=True)
    return wording
