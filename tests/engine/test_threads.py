from time import sleep

import pytest

from engine.threads import WORTH_THREADS, spread, spread_evenly


def test_results_keep_their_order():
    assert spread(lambda item: sleep(item % 2 / 1000) or item, range(20), WORTH_THREADS) == [*range(20)]
    assert spread_evenly(str, range(4), [1, 10**6, 0, 10**5]) == list("0123")


def test_the_first_item_to_fail_gives_the_error_and_stops_the_rest():
    begun = []

    def work(item):
        begun.append(item)
        sleep(0.05 if item == 0 else 0)
        raise ValueError(item)

    with pytest.raises(ValueError, match=r"^0$"):
        spread(work, range(100), WORTH_THREADS)
    assert len(begun) < 100
