import pytest


@pytest.fixture
def vcd(tmp_path):
    return tmp_path / "run.vcd"
