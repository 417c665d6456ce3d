import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pointat.core.decision import THRESHOLD
from pointat.grounders.attention.regions.taught import TaughtWords


def units(seed, count):
    vectors = np.random.default_rng(seed).normal(size=(count, 64)).astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@given(st.integers(0, 999), st.integers(1, 20), st.floats(0, 3))
def test_taught_words_alone_never_reach_the_threshold(seed, count, distance):
    *vectors, away = units(seed, count + 1)
    asked = vectors[0] + distance * away

    anchors, shares = TaughtWords.of(np.array(vectors)).wordings(asked := asked / np.linalg.norm(asked))

    assert shares.sum() == pytest.approx(1)
    assert shares[:-1].sum() < THRESHOLD
    assert (anchors[-1] == asked).all()


def test_like_words_are_asked_as_the_taught_ones_and_unlike_words_as_they_are():
    axes = np.eye(4, dtype=np.float32)
    taught = TaughtWords.of(axes[:3])

    (anchors, like), (_, unlike) = taught.wordings(0.8 * axes[1] + 0.6 * axes[3]), taught.wordings(axes[3])

    assert (anchors[like.argmax()] == axes[1]).all()
    assert unlike[-1] > 0.99
