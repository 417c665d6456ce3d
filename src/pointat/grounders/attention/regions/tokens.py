"""What a checkpoint is shown. Users' weights depend on every number here, so none may change.

Nothing comes from the insides of perception or ranking. A token is made from the public `Scene`, the pixels and the
checkpoint's own two encoders. The prior is made from a public `Result`, whose scores are probabilities in any release.
"""

import filecmp
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from pointat.core.arrays import Floats, Pixels
from pointat.core.errors import ModelError
from pointat.core.result import Result
from pointat.core.scene import Scene
from pointat.language.encoder import TextEncoder
from pointat.language.words import plain
from pointat.perception.crops import ICON_SIZE, icon_crop, icon_planes
from pointat.runtime.models import Network, model_file

WORDS, ICONS = "words.onnx", "icons.onnx"
_ROLES = (
    *("text", "icon", "image", "button", "link", "tab", "menu_item"),
    *("input", "dropdown", "checkbox", "radio", "switch"),
)
_LONGEST_LABEL, _LARGEST_PICTURE = 9, 64
_OCTAVES = np.pi * np.array([1, 2, 4], np.float32)
TRAITS = len(_ROLES) + 3 + 4 * len(_OCTAVES) + 2 + 1
# What an element gets that the default did not list: a share of everything, and a share of "not there".
_OF_ALL, _OF_ABSENT = 0.002, 0.05


class Tokeniser:
    def __init__(
        self, words: Path, icons: Path, installed: TextEncoder, threads: int | None, *, every_picture: bool
    ) -> None:
        self.files, self.every_picture = {WORDS: words, ICONS: icons}, every_picture
        self._icons = open_network(icons, threads)
        # Until the shipped encoder is retrained, the default grounder has already encoded most of these texts.
        same = words.is_file() and filecmp.cmp(words, model_file(WORDS), shallow=False)
        self._words: Callable[[Sequence[str]], Floats] = installed if same else _Words(open_network(words, threads))

    def anchors(self, instructions: Sequence[str]) -> Floats:
        return self._words([plain(each) for each in instructions])

    def tokens(self, pixels: Pixels, scene: Scene) -> Floats:
        """A row for each element and a last for "not there": its words, its picture, and its traits."""
        texts = [plain(element.text) for element in scene.elements]
        labels = [at for at, text in enumerate(texts) if text and text.count(" ") < _LONGEST_LABEL]
        # What perception takes for an icon on one screen, it may take for a radio button or a letter on the next.
        small = _LARGEST_PICTURE * scene.scale * self.every_picture
        icons = [
            each.id for each in scene.elements if each.role == "icon" or max(each.box.width, each.box.height) < small
        ]
        crops = [icon_crop(pixels, scene.elements[at].box) for at in icons]
        # One row more of each, so that a screen with none needs no path of its own.
        said = self._words([*(texts[at] for at in labels), "none"])
        shown = self._icons(planes=icon_planes(np.stack([*crops, np.zeros((ICON_SIZE, ICON_SIZE, 3), np.uint8)])))[0]
        words, pictures = (np.zeros((len(texts) + 1, each.shape[1]), np.float32) for each in (said, shown))
        words[labels], pictures[icons] = said[:-1], shown[:-1]
        return np.hstack([words, pictures, _traits(scene)])


def boxes_of(scene: Scene) -> Floats:
    return np.array([element.box for element in scene.elements], np.float32).reshape(-1, 4)


def prior_of(scene: Scene, result: Result) -> Floats:
    """The default grounder's answer as a map, in logarithms."""
    chances = np.zeros(len(scene.elements), np.float32)
    for candidate in result.candidates:
        if candidate.element:
            chances[candidate.element.id] = candidate.score
    absent = max(1 - float(chances.sum()), _OF_ALL)
    floor = (_OF_ALL + _OF_ABSENT * absent) / max(len(chances), 1)
    return np.asarray(np.log(np.append(chances + floor, (1 - _OF_ABSENT) * absent)), np.float32)


def open_network(path: Path, threads: int | None) -> Network:
    try:
        return Network(path, threads)
    except ModelError as error:
        raise ModelError(f"the checkpoint's file {path} is {'damaged' if path.exists() else 'missing'}") from error


def _traits(scene: Scene) -> Floats:
    flags = [
        [*(each.role == role for role in _ROLES), bool(each.checked), each.disabled, bool(each.value)]
        for each in scene.elements
    ]
    boxes = boxes_of(scene)
    centres = (boxes[:, :2] + boxes[:, 2:]) / (2 * np.array([scene.width, scene.height], np.float32))
    angles = (centres[:, :, None] * _OCTAVES).reshape(len(boxes), 2 * len(_OCTAVES))
    extents = np.log((boxes[:, 2:] - boxes[:, :2]) / (16 * scene.scale)) / 2
    traits = np.hstack([np.reshape(flags, (len(boxes), len(_ROLES) + 3)), np.sin(angles), np.cos(angles), extents])
    # A last row and column for "not there".
    padded = np.pad(traits, (0, 1)).astype(np.float32)
    padded[-1, -1] = 1
    return padded


class _Words:
    """The text encoder as a checkpoint runs it: the sum of its states, at unit length."""

    def __init__(self, network: Network) -> None:
        self._network, self._tokenizer = network, Tokenizer.from_str(network.metadata["tokenizer"])

    def __call__(self, texts: Sequence[str]) -> Floats:
        tokens, sums = {text: self._tokenizer.encode(text).ids for text in texts}, dict[str, Floats]()
        for _, group in groupby(sorted(tokens, key=lambda text: len(tokens[text])), lambda text: len(tokens[text])):
            batch = list(group)
            states = self._network(tokens=np.array([tokens[text] for text in batch], np.int64))[0]
            sums |= zip(batch, states.sum(axis=1), strict=True)
        return np.array([sums[text] / np.linalg.norm(sums[text]) for text in texts], np.float32)
