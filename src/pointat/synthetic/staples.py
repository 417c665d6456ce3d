"""The controls that windows, tables and dialogs have whatever the application. The phrases are model-labelled."""

from pointat.synthetic.lexicon import Control


def _command(labels: str, icons: str = "", phrases: str = "", role: str = "command") -> Control:
    def entries(text: str) -> tuple[str, ...]:
        return tuple(filter(None, text.split("|")))

    return Control(role, entries(labels), entries(icons), entries(phrases))


MINIMIZE = _command(
    "Minimize|Minimise", "window minimize", "hide this window|send the window to the taskbar|minimize the window"
)
MAXIMIZE = _command(
    "Maximize|Maximise", "window maximize", "make the window fill the screen|enlarge the window|maximize the window"
)
CLOSE = _command("Close", "close|x|cross|window close", "close this window|shut the window|dismiss this")
OK = _command("OK", "dialog ok|check", "confirm|accept these settings|confirm the dialog|go ahead")
CANCEL = _command("Cancel", "dialog cancel|cancel", "never mind|back out without changes|abort this|dismiss the dialog")
APPLY = _command("Apply", "dialog apply", "use the settings but stay here|put the changes into effect")
HELP = _command("Help", "help|question", "explain this to me|open the manual|get assistance")
SAVE = _command("Save|Save changes", "save|document save", "keep my changes|store what I entered")
RESET = _command("Reset|Restore Defaults", "reset", "put the original values back|start over")
SUBMIT = _command("Submit", "send", "send the form|hand this in")
BACK = _command("Back|Go back", "arrow left|arrow back|go previous", "return to the previous page|go where I just was")
FORWARD = _command("Forward|Go forward", "arrow right|arrow forward|go next", "go ahead one page|undo going back")
RELOAD = _command(
    "Reload|Refresh",
    "refresh|reload|view refresh|arrow clockwise|rotate cw|rotate right",
    "load the page again|update this",
)
MENU = _command("Menu|Main menu", "menu|hamburger|bars|open menu", "show the navigation|open the drawer")
MORE = _command(
    "More|More options", "more vertical|dots vertical|more vert|three dots|ellipsis|more", "see the other actions"
)
NEW_TAB = _command("New Tab", "plus|add|tab new", "open another tab|add a tab")
PREVIOUS = _command("Previous|Previous page|Prev", "chevron left", "go back one page|see the earlier results")
NEXT = _command("Next|Next page", "chevron right", "see the following page|show more results")
SEARCH = _command(
    "Search|Find", "search|magnify|magnifying glass|edit find", "look something up|type a query|find by word", "input"
)
ADDRESS = _command("Address bar|URL|Location bar", "", "enter a web address|go to another website", "input")
ADD_TO_CART = _command("Add to cart|Add to basket|Buy", "cart|shopping cart|cart plus")
FAVOURITE = _command("Favorite|Star|Like", "star|heart")
EDIT = _command("Edit|Modify|Change", "edit|pencil|pen|document edit")
DELETE = _command("Delete|Remove", "trash|delete|trash can|edit delete")
ROW_ACTIONS = (
    FAVOURITE,
    _command("View|Preview|Show", "eye|visibility"),
    _command("Download", "download"),
    _command("Share", "share"),
    _command("Copy|Duplicate", "copy|content copy|edit copy"),
    _command("Print", "print|printer|document print"),
    _command("Archive", "archive"),
    _command("Lock", "lock"),
    _command("Approve|Accept", "check"),
)
CARD_TOOLS = (
    RELOAD,
    MORE,
    _command("Collapse", "minus"),
    _command("Close|Remove", "close|x|times|xmark"),
    _command("Settings|Configure", "settings|gear|cog|wrench"),
    _command("Expand|Full screen", "fullscreen|expand|maximize"),
)
MENU_TITLES = {
    title: _command(title, "", phrases)
    for title, phrases in {
        "File": "the menu for opening and saving|see the commands for files",
        "Edit": "the menu with copy and paste|see the editing commands",
        "View": "the menu for what is displayed|see the display options",
        "Insert": "the menu for adding things to the document",
        "Format": "the menu for styling text",
        **dict.fromkeys(("Go", "Image", "Layer", "Table", "Data", "Search", "Project", "Run", "Bookmarks"), ""),
        "Tools": "the menu of utilities",
        "Settings": "the menu for configuring the program",
        "Window": "the menu for arranging windows",
        "Help": "the menu with the manual|find the documentation",
    }.items()
}
