"""Whether an action looks as if it would delete, pay or send."""

import re
from collections.abc import Collection, Iterable, Iterator

from pointat.automation.reading import lettered
from pointat.core.geometry import Point
from pointat.core.scene import Element, Scene
from pointat.language.words import stem, words_of

RISKY_WORDS = frozenset(
    {
        *("delete", "remove", "erase", "discard", "destroy", "wipe", "purge", "trash", "bin", "uninstall", "overwrite"),
        *("permanently", "cannot be undone", "can't be undone", "clear all", "clear history", "complete order"),
        *("factory reset", "format disk", "close account", "cancel subscription", "deactivate", "revoke", "terminate"),
        *("pay", "buy", "purchase", "checkout", "check out", "place order", "confirm order", "order now", "book now"),
        *("transfer", "withdraw", "donate", "subscribe", "confirm payment", "make payment", "submit payment"),
        *("send", "resend", "paper plane", "publish", "post", "submit order", "shut down", "shutdown", "reboot"),
        *("löschen", "bezahlen", "kaufen", "senden", "supprimer", "payer", "acheter", "envoyer"),
        *("eliminar", "borrar", "pagar", "comprar", "enviar", "删除", "支付", "付款", "购买", "发送"),
    }
)

_ASSENT = re.compile(r"(ok|okay|yes|confirm|continue|proceed|accept|apply|submit|sure|ja|oui|si|确 定|确 认|是)\b")
_ARTICLES = frozenset({"a", "an", "the", "my", "your"})
# How far from its button a dialog's question may be, in pixels at scale 1.
_DIALOG_REACH = 450, 250


def risk_of_click(
    words: str, point: Point, scene: Scene, risky: Collection[str], *, filling: bool = False
) -> str | None:
    """Why a click there is risky, or None. Innocent words do not excuse the element, nor the element the words."""
    under = [element for element in scene.elements if element.box.contains(point)]
    if under and all(element.role == "input" for element in under):
        # "Send to" only takes the caret, but a box with "Delete" in it may be a button that was taken for a field.
        word = None if filling else _risky_word((element.value or "" for element in under), risky)
        return word and f'the element says "{word}"'
    if word := _risky_word([words], risky):
        return f'the words say "{word}"'
    if word := _risky_word((element.text for element in under), risky):
        return f'the element says "{word}"'
    if word := _risky_word(_companions(under, point, scene), risky):
        return f'the text beside it says "{word}"'
    return None


def risk_of_keys(keys: Collection[str], scene: Scene, risky: Collection[str], *, in_field: bool) -> str | None:
    """Pixels do not show which button has the focus, so Enter is as risky as the riskiest one in sight."""
    if not in_field and ("delete" in keys or "backspace" in keys):  # A Mac's Delete key is Backspace.
        return "a key that deletes is pressed outside a field"
    activates = "enter" in keys or ("space" in keys and not in_field)
    if activates and (word := _risky_word((each.text for each in scene.elements if each.role != "input"), risky)):
        return f'the key may set off "{word}"'
    return None


def _companions(under: list[Element], point: Point, scene: Scene) -> Iterator[str]:
    """The question that an "OK" answers, and the caption of an icon or of a button's padding."""
    across, down = (reach * scene.scale for reach in _DIALOG_REACH)
    assents = any(_ASSENT.match(" ".join(words_of(element.text))) for element in under)
    wordless = all(element.role in ("icon", "image") for element in under)
    for element in lettered(scene) if under else scene.elements:
        left, top, right, bottom = element.box
        away = max(left - point.x, point.x - right, 0), max(top - point.y, point.y - bottom, 0)
        asks = assents and away[0] < across and 0 <= point.y - bottom < down
        if asks or (wordless and max(away) < 30 * scene.scale):
            yield element.text


def _risky_word(texts: Iterable[str], risky: Collection[str]) -> str | None:
    said = [_stems(text) for text in texts]
    return next((phrase for phrase in sorted(risky) if any(_stems(phrase) in each for each in said)), None)


def _stems(text: str) -> str:
    return f" {' '.join(stem(word) for word in words_of(text) if word not in _ARTICLES)} "
