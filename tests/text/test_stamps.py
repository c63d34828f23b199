import pytest

from kith.text.stamps import settle_order


@pytest.mark.parametrize(
    ("dates", "order", "guessed"),
    [
        ("3/4/25 3/18/25", "mdy", False),
        ("3/4/25 18/4/25", "dmy", False),
        ("12/1/25 1/2/25 3/2/25", "dmy", False),
        ("1/12/25 2/1/25 2/3/25", "mdy", False),
        ("3/4/25 3/5/25", "dmy", True),
        ("3/3/25 4/4/25", "dmy", False),
        ("25/03/08 25/03/09 25/03/10", "ymd", False),
        ("15/01/25 16/01/25", "dmy", False),
        ("14/3/25 13/3/25 14/3/25", "dmy", False),
    ],
)
def test_the_order_of_day_and_month_is_settled_or_called_a_guess(dates, order, guessed):
    assert settle_order(tuple(date.split("/")) for date in dates.split()) == (order, guessed)
