"""What each part of the reproduction gets and returns, and the page made of them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from experiments.measuring import table

# With one thread and no time limit, ties between optima always fall the same way.
EXACT: dict[str, Any] = {"method": "ascent", "threads": 1}


class Finding(NamedTuple):
    result: str
    published: str
    ours: str
    verdict: str


class Section(NamedTuple):
    findings: list[Finding]
    lines: list[str]


class Run(NamedTuple):
    folder: Path
    quick: bool

    def picture(self, figure: Figure, name: str, caption: str) -> str:
        """Save a figure, and return the line that shows it."""
        figure.savefig(self.folder / f"{name}.png", dpi=90, metadata={"Software": None})
        return f"![{caption}]({name}.png)"


class Skipped(Exception):
    """A part cannot run here. The message says why."""


def verdict(agrees: bool) -> str:
    return "Reproduced" if agrees else "**Not reproduced**"


def proven(results: Iterable[Any]) -> None:
    """The page calls these results optima, so anything less ends the run."""
    for result in results:
        if result.status == "interrupted":
            raise KeyboardInterrupt
        if result.status != "optimal":
            raise RuntimeError(f"not proven: {result.summary()}")


def overview(sections: dict[str, Section]) -> list[str]:
    findings = [finding for section in sections.values() for finding in section.findings]
    return table(["Result", "Published or reference", "Ours", "Verdict"], findings)


def page(sections: dict[str, Section], quick: bool) -> Iterator[str]:
    yield "# The thesis, reproduced\n"
    yield f"Written by `python -m experiments.reproduce{' --quick' * quick}`."
    yield '"TransClust" marks a value from a run of TransClust 1.0, the thesis\'s own program.\n'
    yield from overview(sections)
    for title, section in sections.items():
        yield f"\n## {title}\n"
        yield from section.lines
