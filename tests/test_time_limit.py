from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from verify.time_limit import finishes, seconds_left


def forever():
    while True:
        with suppress(Exception):
            sum(range(100))


def test_work_is_stopped_in_any_thread_and_not_otherwise():
    assert not finishes(forever, 0.05) and finishes(lambda: None, 60)
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(finishes, [forever, list], [0.05, 60])) == [False, True]


def test_an_outer_limit_is_not_taken_for_an_inner_one():
    left = []

    def inner():
        finishes(lambda: (left.append(seconds_left()), forever()), 60)
        left.append("went on")

    assert not finishes(inner, 0.2) and len(left) == 1 and left[0] <= 0.2


def test_an_error_passes_through():
    with pytest.raises(ZeroDivisionError):
        finishes(lambda: 1 / 0, 60)


def test_inner_limits_that_start_as_the_outer_one_ends_do_not_hang():
    def forever():
        while True:
            finishes(lambda: None, 10)

    assert not any(finishes(forever, 0.002) for _ in range(20))
