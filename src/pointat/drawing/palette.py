"""The colours of marked pictures, which the terminal's tables repeat. Each shows on light and dark screens."""

from pointat.core.vocabulary import Role, Status

STATUS_COLOURS: dict[Status, str] = {"found": "#f0246c", "ambiguous": "#d97706", "not_found": "#475569"}
REGION_COLOUR = "#0891b2"

ROLE_COLOURS: dict[Role, str] = {
    "text": "#7c8aa0",
    "icon": "#f0246c",
    "image": "#a16207",
    "button": "#ea580c",
    "link": "#2563eb",
    "tab": "#9333ea",
    "menu_item": "#c026d3",
    "input": "#059669",
    "dropdown": "#0891b2",
    "checkbox": "#65a30d",
    "radio": "#65a30d",
    "switch": "#65a30d",
    "slider": "#0d9488",
    "scroll_bar": "#7c8aa0",
    "swatch": "#a16207",
}
