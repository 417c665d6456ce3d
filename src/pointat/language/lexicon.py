"""What the words of a role, an ordinal, a place, a colour or a state stand for, once the tagger has found them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

ARTICLES = frozenset({"the", "The", "a", "an"})

_ROLES = {
    "button": "button btn buton botton buttton tool key schaltfläche bouton botón botão pulsante кнопка кнопку κουμπί"
    " ボタン 버튼 버튼을 按钮 زر",
    "icon": "icon icn ico symbol glyph emoji sign logo icon_button toolbar_button icône icono ícone icona значок 图标"
    " アイコン 아이콘",
    "image": "image picture photo pic img thumbnail avatar banner poster imagen bild 图片",
    "link": "link hyperlink lien enlace ссылку ссылка 链接 リンク 링크",
    "tab": "tab reiter registerkarte onglet pestaña aba scheda вкладку вкладка καρτέλα タブ 탭 选项卡 标签页",
    "menu_item": "menu_item menu_entry menu_option menu_command list_item list_entry submenu command",
    "menu": "menu menü menú меню μενού メニュー 메뉴 菜单",
    "input": "field feild input textbox textfield box area bar feld champ campo поле πεδίο 欄 입력란 输入框 حقل",
    "text_area": "textarea text_area editor text_editor",
    "stepper": "spinner spinbox spin_box spin_button stepper",
    "dropdown": "dropdown drop-down drop_down dropdown_menu drop-down_menu drop_down_menu dropdown_list drop-down_list"
    " drop_down_list dropdown_box drop-down_box combobox combo combo_box select select_box selector picker chooser",
    "checkbox": "checkbox check_box tickbox tick_box check-box kontrollkästchen casilla флажок 复选框",
    "radio": "radio radio_button radio_option radiobutton",
    "switch": "switch toggle toggle_button toggle_switch schalter interruptor переключатель 开关",
    "slider": "slider seekbar seek_bar trackbar",
    "scroll_bar": "scrollbar scroll_bar",
    "swatch": "swatch color_swatch colour_swatch color_well colour_well",
    "expander": "expander disclosure_triangle",
    "text": "text label heading header title caption word words value amount number letter name line_of_text message",
    "cell": "cell",
    "row": "row line record zeile ligne fila строке 行",
    "column": "column col spalte colonne columna 列",
    "dialog": "dialog dialogue dialog_box dialogue_box popup pop-up pop_up modal prompt alert popup_window",
    "window": "window",
    "toolbar": "toolbar tool_bar ribbon",
    "menu_bar": "menubar menu_bar",
    "tab_bar": "tabbar tab_bar tab_strip",
    "sidebar": "sidebar side_bar side_panel side_pane side_menu sidenav drawer",
    "status_bar": "statusbar status_bar",
    "pane": "pane panel section group widget block fieldset",
    "card": "card tile",
    "form": "form",
    "list": "list tree",
    "table": "table grid",
    "calendar": "calendar",
    None: "one ones thing element control option options item entry choice setting category result chip badge part"
    " page screen app application display view",
}
_ROLE_OF = {word.replace("_", " "): role for role, words in _ROLES.items() for word in words.split()}
_ROLE_WORDS = {word.removesuffix("s") for phrase in _ROLE_OF for word in phrase.split()}
# Parts of a window that are known by their place alone.
_BARS = {"header": "top", "navbar": "top", "nav bar": "top", "navigation bar": "top", "title bar": "top"}
_BARS |= {"titlebar": "top", "app bar": "top", "footer": "bottom", "taskbar": "bottom", "task bar": "bottom"}

_KINDS = frozenset(
    """
    account address album alarm appointment article attachment book booking branch channel chat clip comment contact
    container conversation customer device document draft email employee episode event file flight folder invoice issue
    job layer listing mail meeting member movie network note notification order payment person plan playlist post
    product project recipe reminder report request review server service sheet slide song story task thread ticket track
    transaction user video
    """.split()  # noqa: SIM905
)

_COUNTING = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_ORDINALS = {word: at for at, word in enumerate(_COUNTING.split(), start=1)}
_ORDINALS |= {"last": -1, "final": -1, "penultimate": -2}
_ORDINALS |= {"leftmost": 1, "topmost": 1, "uppermost": 1, "rightmost": -1, "bottommost": -1, "lowest": -1}
_SIDES = {"top": "top", "upper": "top", "bottom": "bottom", "lower": "bottom", "left": "left", "right": "right"}
_SIDES |= dict.fromkeys(("center", "centre", "middle", "central"), "center")
_TRAITS = {
    "color": {
        **{name: name for name in "red orange yellow green teal blue purple pink brown black white gray".split()},  # noqa: SIM905
        **{"grey": "gray", "silver": "gray", "violet": "purple", "magenta": "pink", "cyan": "teal", "amber": "orange"},
        **{"turquoise": "teal", "navy": "blue", "gold": "yellow", "golden": "yellow", "lime": "green"},
        **{"maroon": "red", "crimson": "red", "olive": "green", "beige": "brown", "indigo": "purple"},
    },
    "size": dict.fromkeys(("small", "little", "tiny", "smaller", "smallest"), "small")
    | dict.fromkeys(("big", "large", "huge", "bigger", "larger", "biggest", "largest"), "large"),
    "state": dict.fromkeys(("selected", "active", "current", "highlighted", "chosen", "pressed"), "selected")
    | dict.fromkeys(("checked", "ticked"), "checked")
    | dict.fromkeys(("unchecked", "unticked"), "unchecked")
    | dict.fromkeys(("disabled", "greyed", "grayed", "dimmed", "unavailable"), "disabled")
    | {"enabled": "enabled", "focused": "focused", "unselected": "unselected", "inactive": "unselected"},
}
_PADDING = frozenset(
    """
    very far furthest extreme hand side corner edge part area half end most out counting currently one
    colour color coloured colored dark light bright pale
    """.split()  # noqa: SIM905
)

# Never a negation, or a word of place or order: those change what is meant.
_FILLER = frozenset(
    """
    a an the this that these those my our your its it me us i we you he she they them his her their 's ’s ' ’ s
    i'd i'm i'll i've it's that's there's let's let where's what's you'll you'd we'd we're
    please pls plz kindly thanks thank now then just simply also again finally quickly ok okay so hey hi yes
    can could would will should shall may must might do does did be is are was were am been being have has had
    want wants wanna need needs like try trying help going gonna ahead able mind possible
    click clicks clicking clicked clik clck tap taps tapping press pressing hit push touch hover point
    double-click right-click left-click long-press double-tap once twice mouse cursor pointer move give take get
    find locate look looking see spot identify target use using go show tell grab reach
    on onto at in into inside within to of for from with by as about upon via and or but
    which who whose what where there here when how
    labelled labeled called named titled entitled marked captioned headed saying says say said reads reading read
    showing shows shown displaying displays displayed containing contains contain holding holds mentions mentioning
    located placed positioned situated sits sitting lies appears belongs belonging associated corresponding related
    present available visible given provided written directly immediately exactly same own looks shaped
    screen page web webpage window app application display step one any some whichever whatever text value along
    mentioned presented having asks asked only still think really quick dear hello sorry oh goes comes belong listed
    dated priced numbered tagged rated teh wheres lets anything something anyone
    klicke klicken sie bitte auf der die das den ein von tippe cliquez clique appuie sur le la les de dans haz haga clic
    pulsa toca en el por favor em o fai clicca premi su il di nel
    """.split()  # noqa: SIM905
)


_CLICKS = frozenset({"click", "clicking", "tap", "press", "hover"})


def is_filler(word: str, before: str = "", after: str = "") -> bool:
    """Whether a word that the tagger passed over may be dropped. Filler in other scripts is taken on trust."""
    word = word.casefold().replace("’", "'")
    if word in ("double", "right", "left", "long", "first", "next", "over", "up", "down"):
        return (
            after == ","
            or after.casefold() in (*_CLICKS, "i", "next", "under")
            or before.casefold() in (*_CLICKS, "pull", "bring", "the")
        )
    return word in _FILLER or not word.isascii() or not any(map(str.isalnum, word))


def role_of(words: str) -> dict[str, Any] | None:
    """The fields of a `Target` that a role word sets. None if it is no role word."""
    parts = words.casefold().split()
    for start in range(len(parts)):
        for phrase in (whole := " ".join(parts[start:]), whole.removesuffix("s"), whole.removesuffix("es")):
            if phrase in _ROLE_OF:
                return {"role": _ROLE_OF[phrase]}
    return None


def is_bare_role(words: str) -> bool:
    """Whether they are the name of one of the controls that show no words, and so can have no other."""
    return _ROLE_OF.get(words) in ("text_area", "scroll_bar", "swatch", "slider", "stepper", "expander")


def is_role_word(word: str) -> bool:
    """Whether it is a role, or a part of one, as "drop" is."""
    return word.casefold().removesuffix("s") in _ROLE_WORDS


def is_kind(words: str) -> bool:
    """Whether a noun says only what sort of record an anchor is, as in "the email from Ann"."""
    return words.casefold().removesuffix("s") in _KINDS


def bar_of(words: str) -> str | None:
    return _BARS.get(" ".join(words.casefold().split()))


def qualities(words: Sequence[str], earlier: Mapping[str, Any]) -> tuple[dict[str, Any], list[int]]:
    """The fields that some qualifying words set, and the places of the words that set none."""
    fields: dict[str, Any] = {}
    sides, unknown = [], []
    for at, word in enumerate(words):
        for part in word.replace("-most", "most").split("-"):
            if nth := _ordinal(part):
                # "Second to last"
                fields["nth"] = -fields["nth"] if nth == -1 and "nth" in fields else nth
            elif part in _SIDES:
                sides.append(_SIDES[part])
            elif trait := next((name for name, values in _TRAITS.items() if part in values), None):
                fields[trait] = _TRAITS[trait][part]
            elif part not in _PADDING and not is_filler(part):
                unknown.append(at)
    nth = fields.get("nth") or earlier.get("nth")
    if nth and ("from" in words or "counting" in words):
        backwards = bool({"bottom", "right", "end"}.intersection([*sides, *words]))
        fields["nth"] = -abs(nth) if backwards else nth
    elif sides:
        vertical, horizontal = (
            [side for side in sides if side in pair] for pair in (("top", "bottom"), ("left", "right"))
        )
        fields["at"] = " ".join(vertical[:1] + horizontal[:1]) or "center"
    return fields, sorted(set(unknown))


def _ordinal(word: str) -> int | None:
    numeral = re.fullmatch(r"([1-9]\d{0,3})(?:st|nd|rd|th)", word)
    return int(numeral[1]) if numeral else _ORDINALS.get(word)
