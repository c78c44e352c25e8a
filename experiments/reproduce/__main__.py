"""python -m experiments.reproduce [--quick] [-o FOLDER]"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from rich.console import Console
from rich.markdown import Markdown

from experiments.datasets import Unavailable
from experiments.measuring import RESULTS
from experiments.reproduce import astral, examples, force, lemmas, sfld, slides
from experiments.reproduce.report import Finding, Run, Section, Skipped, overview, page

LACKS_DATA = "Needs data: `python -m experiments.datasets --help`"
PARTS: dict[str, Callable[[Run], Section]] = {
    "Example 3.8": examples.example_3_8,
    "Figure 3.3": examples.figure_3_3,
    "The lemmas on random tables": lemmas.on_random_tables,
    "The lemmas on real data": lemmas.on_real_data,
    "SFLD": sfld.sweep_and_hierarchies,
    "ASTRAL95_1_161": astral.first_set,
    "ASTRAL95_2_161": astral.second_set,
    "FORCE on generated instances": force.on_generated_instances,
    "FORCE on real and benchmark data": force.on_real_data,
    "The slides' experiment": slides.web_usage,
}


def reproduce(run: Run) -> dict[str, Section]:
    """Write the page and its pictures. A part that lacks data or a program says so."""
    run.folder.mkdir(parents=True, exist_ok=True)
    sections = {}
    for title, part in PARTS.items():
        print(title, file=sys.stderr)
        try:
            sections[title] = part(run)
        except (Unavailable, Skipped) as reason:
            print(f"  Not run. {reason}", file=sys.stderr)
            why = LACKS_DATA if isinstance(reason, Unavailable) else str(reason)
            sections[title] = Section([Finding(title, "", why, "Not run")], [f"Not run. {reason}"])
    (run.folder / "reproduction.md").write_text(
        "\n".join(page(sections, run.quick)) + "\n", "utf-8"
    )
    return sections


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        "python -m experiments.reproduce",
        description="Regenerate the results of the thesis, each beside its published value.",
    )
    parser.add_argument("--quick", action="store_true", help="fewer instances, and no BLAST")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FOLDER",
        help="by default experiments/results/reproduction, or reproduction-quick beside it",
    )
    given = parser.parse_args(arguments)
    folder = given.output or RESULTS / ("reproduction-quick" if given.quick else "reproduction")
    try:
        sections = reproduce(Run(folder, given.quick))
    except OSError as error:
        parser.exit(2, f"{error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "interrupted\n")
    Console().print(Markdown("\n".join(overview(sections))))
    print(f"The tables and figures are in {folder / 'reproduction.md'}")


if __name__ == "__main__":
    main()
