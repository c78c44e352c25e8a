import pytest


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    """No data, an empty cache and no downloads, until a test provides one of them."""
    monkeypatch.setenv("WTGPP_OFFLINE", "1")
    monkeypatch.delenv("WTGPP_DATA", raising=False)
    monkeypatch.setattr("experiments.datasets.CACHE", tmp_path / "cache")
