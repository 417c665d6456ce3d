"""Tools whose icon is a letter or a sign. They are drawn as text and labelled as icons."""

from html import escape

from pointat.synthetic import widgets
from pointat.synthetic.page import Page, div, named

# The name of each tool, what it shows, and how.
FORMATTING = (
    ("Bold", "B", "font-weight:700"),
    ("Italic", "I", "font-style:italic;font-family:serif"),
    ("Underline", "U", "border-bottom:1.5px solid"),
    ("Strikethrough", "S", "text-decoration:line-through"),
    ("Font Color", "A", "border-bottom:4px solid #d22"),
    ("Highlight Color", "ab", "border-bottom:4px solid #fd0"),
    ("Spelling", "abc", "font-size:0.75em"),
    ("Change Case", "Aa", ""),
    ("Formatting Marks", "¶", ""),
    ("Currency", "$", ""),
    ("Percent", "%", ""),
    ("Number Format", "0.00", "font-size:0.7em"),
    ("Function", "fx", "font-style:italic;font-family:serif"),
    ("Sum", "Σ", ""),
)
FINDING = (
    ("Match Case", "Aa", ""),
    ("Whole Word", "ab", "border-bottom:1px solid"),
    ("Regular Expression", ".*", "font-weight:700"),
)


def tools(page: Page, choices: tuple[tuple[str, str, str], ...], most: int, size: int) -> list[str]:
    font = f"font-size:{round(size * page.rng.uniform(0.75, 1))}px;font-weight:{page.rng.choice((400, 400, 700))}"
    first, drawn = page.rng.choice((0, page.rng.randint(0, len(choices) - most))), []
    for name, sign, style in choices[first : first + most]:
        mark, pressed = page.target("tool", named(name), None, (name.lower(),)), page.chance(0.08)
        ink = f'<span class="letters" style="{style}">{escape(sign)}</span>'
        part = f'data-kind="icon" data-name="{name.lower()}"'
        icon = div("icon centre", ink, style=f"min-width:{size}px;height:{size}px;{font}", attributes=part)
        drawn.append(div("tool" + " pressed" * pressed, icon, attributes=f"{mark} {widgets.FRAME * pressed}"))
    return drawn
