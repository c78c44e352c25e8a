import pytest


@pytest.fixture
def save(tmp_path):
    """Put text or bytes in a file, exactly."""

    def saved(content, name="input.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return saved


@pytest.fixture
def pairs_of():
    """The listed pairs as {"ab": value}."""

    def listed(table):
        rows = zip(table.first, table.second, table.values.tolist(), strict=True)
        return {f"{table.ids[one]}{table.ids[other]}": value for one, other, value in rows}

    return listed
