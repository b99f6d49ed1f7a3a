import pytest
from matching import write_case


@pytest.fixture
def track(tmp_path):
    for name in ("one", "two"):
        write_case(tmp_path / 'the track\'s "folder"' / name)
    return tmp_path / 'the track\'s "folder"'
