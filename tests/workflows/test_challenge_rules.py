"""A challenge's deadline and quota."""

from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from omkg.model.challenge import Challenge, QuotaError, Upload, deadline
from omkg.model.errors import OmkgError


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        ("2027-09-30", "2027-09-30T23:59:59"),
        (date(2027, 9, 30), "2027-09-30T23:59:59"),
        (" 2027/09/30 aoe", "2027-10-01T11:59:59"),
        ("2027-09-30 23:59 AoE", "2027-10-01T11:59:00"),
        ("2027-09-30T18:00+02:00", "2027-09-30T16:00:00"),
        ("2027-09-30 18:00 UTC", "2027-09-30T18:00:00"),
    ],
)
def test_a_deadline_as_people_write_it(written, moment):
    assert deadline(written) == datetime.fromisoformat(moment).replace(tzinfo=UTC)


@pytest.mark.parametrize("written", ["03/04/2027", "2027-09-30 18:00 CET", "2027-02-30", "soon"])
def test_a_deadline_that_could_be_misread_is_refused(written):
    with pytest.raises(OmkgError, match="year first"):
        deadline(written)


@given(st.lists(st.integers(0, 30), max_size=30), st.integers(1, 4))
def test_no_24_hours_have_more_than_the_quota_and_none_is_refused_within_it(pauses, quota):
    challenge, now, accepted = Challenge("c", "0", per_day=quota), datetime(2027, 1, 1, tzinfo=UTC), []
    for hours in pauses:
        now += timedelta(hours=hours)
        if len(accepted) >= quota and now < accepted[-quota].received + timedelta(hours=24):
            with pytest.raises(QuotaError):
                challenge.check_quota(accepted, now)
        else:
            challenge.check_quota(accepted, now)
            accepted.append(Upload("0", "team", now, now, {}))
