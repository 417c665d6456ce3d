"""What a `Screen` needs of the thing that it drives."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from pointat.core.errors import DriverError
from pointat.core.geometry import Box, Point

if TYPE_CHECKING:
    from pointat.core.screenshot import ImageSource

Button = Literal["left", "right", "middle", "back", "forward"]

NOTCH = 100
"""The pixels that one notch of a mouse wheel stands for."""


class Driver(Protocol):
    """A screen, a pointer and a keyboard. A driver raises `DriverError` for what it cannot do, and sends nothing.

    Points and distances are in the pixels of the latest screenshot, whatever unit the device itself uses.
    """

    def screenshot(self) -> "ImageSource":
        """What the screen shows now: the bytes of an image file, a PIL image or an RGB array."""

    def move(self, point: Point) -> None:
        """Put the pointer there. Clicks, buttons and the wheel act where it is."""

    def click(self, button: Button, count: int) -> None:
        """Click `count` times, quickly enough to be one gesture."""

    def button(self, button: Button, down: bool) -> None:
        """Press or release a button, for a drag or a long press."""

    def scroll(self, right: int, down: int) -> None:
        """Bring into view what lies that far to the right and down. Either may be negative."""

    def key(self, key: str, down: bool) -> None:
        """Press or release a key: one character, or a lower-case name such as "ctrl", "enter" or "pagedown"."""

    def type(self, text: str, replace: bool) -> None:
        """Type exactly `text`, after emptying the focused field if `replace`.

        Its only control characters are newline and tab. It may be a secret, so no error may quote it.
        """


class Window(NamedTuple):
    """A window of a desktop, and the number by which its system knows it."""

    handle: int
    title: str
    box: Box


@contextmanager
def holding(driver: Driver, keys: Sequence[str]) -> Iterator[None]:
    """Keep keys down. Whatever happens, none is left down."""
    with ExitStack() as releases:
        for key in keys:
            driver.key(key, True)
            releases.callback(driver.key, key, False)
        yield


def press(driver: Driver, *keys: str) -> None:
    with holding(driver, keys):
        pass


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Report a failed import as the extra that is missing."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f"""run pip install ".[{extra}]" in pointat's folder"""
        raise DriverError(f"{error.name} is not installed: {advice}") from error
