"""Letters that are drawn as a letter of another script is. Only the words round one can tell."""

CYRILLIC = dict(zip("АВЕКМНОРСТХІЈЅаеорсухіјѕЁёЇї", "ABEKMHOPCTXIJSaeopcyxijsËëÏï", strict=True))
GREEK = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοΓΠΦκφΪϊ", "ABEZHIKMNOPTYXoГПФкфÏï", strict=True))
_KANA = dict(zip("カニーロエトタヘベペ", "力二一口工卜夕へべぺ", strict=True))
BY_SHAPE = str.maketrans(CYRILLIC | GREEK | _KANA)
"""For `str.translate`: one letter for each shape."""
BY_SHAPE_IN_ANY_CASE = str.maketrans(
    {each.lower(): shape.lower() for each, shape in (CYRILLIC | GREEK | _KANA).items()}
)
"""The same for text in lower case, which may have been in capitals."""
_BY_KANA = str.maketrans(_KANA)


def as_it_looks(text: str) -> str:
    """One spelling for texts that no eye could tell apart: the Russian "ОК" is "OK", and the kana カ the kanji 力."""
    shapes = text.translate(BY_SHAPE)
    return shapes if all(char.isascii() for char in shapes if char.isalpha()) else text.translate(_BY_KANA)
