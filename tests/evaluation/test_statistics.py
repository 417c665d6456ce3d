import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pointat.evaluation import Calibration, Latency, Rate


@pytest.mark.parametrize(
    ("rate", "interval"),
    [(Rate(50, 100), (0.4038, 0.5962)), (Rate(0, 20), (0, 0.1611)), (Rate(10, 10), (0.7225, 1))],
)
def test_wilson_intervals(rate, interval):
    assert rate.interval == pytest.approx(interval, abs=1e-4)


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 2000), st.integers(1, 2000))
def test_an_interval_ends_where_the_score_test_would_reject(hits, misses):
    rate = Rate(hits, hits + misses)
    low, high = rate.interval

    assert 0 <= low <= rate.value < high < 1
    assert (high - rate.value) / math.sqrt(high * (1 - high) / rate.total) == pytest.approx(1.96, abs=1e-3)


def test_expected_error_weighs_bins_by_their_size():
    calibration = Calibration.of([(0.2, False), (0.9, True), (1.0, True), (0.95, False)])

    assert [(each.low, each.high, each.right) for each in calibration.bins] == [
        (0.2, 0.3, Rate(0, 1)),
        (0.9, 1.0, Rate(2, 3)),
    ]
    assert calibration.expected_error == pytest.approx(1 / 4 * 0.2 + 3 / 4 * (0.95 - 2 / 3))


def test_honest_confidence_has_no_error():
    assert Calibration.of([(0.75, right) for right in (True, True, True, False)]).expected_error == 0


def test_latency_is_in_milliseconds():
    latency = Latency.of([milliseconds / 1000 for milliseconds in range(101)])

    assert (latency.count, latency.median_ms, latency.p95_ms, latency.max_ms) == pytest.approx((101, 50, 95, 100))
