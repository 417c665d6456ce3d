"""Keeping personal data off the disk.

What is hashed, and how, is part of the file format: a change here orphans the lessons that users have.
"""

import hmac
import os
import re
import unicodedata

from pointat.core.errors import InputError

SECRET_VARIABLE = "POINTAT_MEMORY_SECRET"
SALT_BYTES = 16

_PERSONAL = re.compile(
    r"(?P<email>[\w.+%'-]+(?:@[\w-]+(?:\.[\w-]+)*|(?: ?@ ?|%40)[\w-]+(?:\.[\w-]+)+))"
    r"|(?P<account>\b[a-z]{2}\d\d(?=(?:[ -]?[a-z]{4})?(?:[ -]?[a-z]?\d){6})"
    r"(?:[ -]?[a-z\d]{4}){2,7}(?:[ -]?[a-z]?\d\w?\w?)?\b)"
    r"|(?P<number>\+?\(?\d(?:[ ()./_\u2010-\u2015\u2212-]{0,3}\d){6,})"
    r"|(?P<lead>(?:\b(?:account|acct|a/c|card|visa|ending|ends|phone|mobile|tel|fax)(?: (?:in|with|is|no|number|id))*"
    r"|[账帐卡尾]号|账户|电话|[*•·x]{2})[ .:#(\"'-]{0,3})"
    r"(?P<digits>(?:[a-z]{1,4}-?)?\d(?:[ ./-]?\d){3,5}(?![ ()./-]{0,3}\d))",
    re.IGNORECASE,
)
_MASK = re.compile(r"<(email|account|number|private):[a-p]{12}>")
_SUSPECT = re.compile(r"[@©®]|(?:\d\D{0,3}){4}|\w\w\.[a-z]{2,}")
_LOOKALIKES = str.maketrans("i1|!0", "llllo")


class Masker:
    """Hashes under a lesson's salt, and under the user's secret too if the salt is sealed."""

    def __init__(self, salt: str) -> None:
        self._key = bytes.fromhex(salt)
        if len(self._key) > SALT_BYTES:
            if salt != sealed(salt[: 2 * SALT_BYTES]):
                raise InputError(f"this lesson was taught with a secret: set {SECRET_VARIABLE} to the same one")
            self._key += _secret()

    def mask(self, text: str) -> str:
        """The text on one line, with each address and number replaced by its kind and its hash."""
        visible = "".join(char for char in text if unicodedata.category(char) not in ("Cf", "Cs") and char != "\0")
        return _PERSONAL.sub(self._replacement, " ".join(unicodedata.normalize("NFKC", visible).split()))

    def mask_read(self, text: str) -> str:
        """Text from a screen may be misread just enough to slip past a pattern, so any suspicion hides all of it."""
        return self.hide(text) if is_suspect(text) else self.mask(text)

    def hide(self, text: str) -> str:
        return f"<private:{self.digest(text)}>"

    def digest(self, text: str) -> str:
        """Equal for two readings of one text, and no use for reading it."""
        return self._hash(folded(text))

    def _replacement(self, match: re.Match[str]) -> str:
        kind = str(match.lastgroup)
        value = match[kind].casefold()
        # Grouping is only style in a phone or card number, but it tells 10.1.11.1 from 10.11.1.1.
        if kind == "email" or not re.search(r"\.|\d\D\d(?!\d)", value):
            value = re.sub(r" " if kind == "email" else r"[\W_]", "", value)
        return f"{match['lead'] or ''}<{'number' if kind == 'digits' else kind}:{self._hash(value)}>"

    def _hash(self, value: str) -> str:
        # Letters only, so that a hash is never itself taken for a number.
        digits = hmac.digest(self._key, value.encode(errors="replace"), "sha256").hex()[:12]
        return "".join(chr(ord("a") + int(digit, 16)) for digit in digits)


def sealed(salt: str) -> str:
    """The salt for new lessons. With a secret it ends in a check, so that the wrong secret is an error, not a miss."""
    return salt + hmac.digest(_secret(), bytes.fromhex(salt), "sha256").hex()[:8] if _secret() else salt


def _secret() -> bytes:
    return os.fsencode(os.environ.get(SECRET_VARIABLE, ""))


def without_hashes(masked: str) -> str:
    """What is left is the same under every salt."""
    return _MASK.sub(r"<\1>", masked)


def is_suspect(text: str) -> bool:
    """Whether text from a screen may be personal data, or a piece of some."""
    return bool(_SUSPECT.search(unicodedata.normalize("NFKC", text)))


def folded(text: str) -> str:
    """Without what may differ between two readings: case, accents, spacing, l for I, and m or rm for rn."""
    letters = re.sub(r"[\u0300-\u036f\s]", "", unicodedata.normalize("NFKD", text.casefold()))
    bare = re.sub(r"""(?<!\d)[.,:;]|[.,:;](?!\d)|['"‘’“”_]""", "", letters) or letters
    return re.sub("r[nm]", "m", bare.translate(_LOOKALIKES))
