import numpy as np
import pytest

from . import tiny


@pytest.fixture(scope="session")
def folders(tmp_path_factory):
    """A stock model of each family."""
    root = tmp_path_factory.mktemp("tiny")
    return {
        "qwen2": tiny.qwen(root / "qwen2"),
        "qwen2.5": tiny.qwen(root / "qwen2.5", "2.5"),
        "siglip": tiny.siglip(root / "siglip"),
        "smolvlm": tiny.smolvlm(root / "smolvlm"),
    }


@pytest.fixture(scope="session")
def noise():
    """112 by 84 pixels: 4 by 3 of Qwen's patches, and 2 by 2 of the tiny SmolVLM's tiles."""
    return np.random.default_rng(0).integers(0, 256, (84, 112, 3), np.uint8)
