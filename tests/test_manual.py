"""The pages for look-up leave nothing out, and their links lead somewhere."""

import inspect
import re

import click
import pytest

import wtgpp
from tests.support import ROOT
from wtgpp.cli import cli

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def words_in_code(name):
    spans = re.findall(r"`([^`]+)`", prose(ROOT / "docs" / name))
    return set(re.findall(r"[\w-]+", " ".join(spans)))


def commands(group):
    context = click.Context(group)
    for name in group.list_commands(context):
        yield (command := group.get_command(context, name))
        if isinstance(command, click.Group):
            yield from commands(command)


def test_every_public_name_is_in_the_api_page():
    assert set(wtgpp.__all__) - words_in_code("api.md") == set()


def test_the_api_page_has_the_real_parameters():
    calls = re.findall(r"(?:^\||`,) `(\w+)\(([^)]+)\)`", prose(ROOT / "docs/api.md"), re.MULTILINE)
    calls = [(name, listed.split(", ")) for name, listed in calls if name in wtgpp.__all__]
    assert calls
    for name, listed in calls:
        real = list(inspect.signature(getattr(wtgpp, name)).parameters)
        positional = [word for word in listed if not word.endswith("=")]
        assert positional == real[: len(positional)], name
        assert {word.rstrip("=") for word in listed} <= set(real), name


def test_every_command_and_option_is_in_the_cli_page():
    names = {command.name for command in commands(cli)}
    for command in commands(cli):
        names.update(name for each in command.params for name in each.opts if name.startswith("-"))
    assert names - words_in_code("cli.md") == set()


def test_every_layer_is_on_the_map():
    layers = {path.stem for path in ROOT.glob("wtgpp/[a-z]*")} - {"py"}
    assert layers - words_in_code("code.md") == set()


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", re.sub(r"\]\(.*?\)", "", prose(page)))
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
