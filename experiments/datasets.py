"""The public data sets: downloaded on first use from pinned commits, checked, and cached.

    python -m experiments.datasets FOLDER [SET...]

fills a folder for the benchmark scripts. `WTGPP_DATA` names such a folder to use instead of the
cache, and `WTGPP_OFFLINE=1` forbids downloads.
"""

import argparse
import csv
import hashlib
import os
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import platformdirs
import pooch

import wtgpp

HOST = "https://raw.githubusercontent.com"
CACHE = platformdirs.user_cache_path("wtgpp") / "data"
RECORDS = Path(__file__).parent / "data"
# Copies of this file may have the players' hashed addresses blanked, so only its paths are checked.
WIKISPEEDIA_PATHS = "wikispeedia/paths_unfinished.tsv"


class Origin(NamedTuple):
    repository: str
    commit: str
    folder: str = ""


PACE = (
    "PACE-challenge/Cluster-Editing-PACE-2021-instances",
    "67f5df368c400f15fa2527ea1eb48ac1bd6a2d7a",
)
CLUSTEVAL = "deric/clusteval", "d82658f48536a2a4e0169c4c56effe5d91896fff"
CLUSTEVAL_SETS = "clusteval/testCaseRepository/data/datasets/"
ORIGINS = {
    "sfld": Origin(*CLUSTEVAL, CLUSTEVAL_SETS + "sfld/"),
    "astral": Origin(*CLUSTEVAL, CLUSTEVAL_SETS),
    "zachary": Origin(*CLUSTEVAL, CLUSTEVAL_SETS + "DS1/"),
    "wikispeedia": Origin(
        "maurya-bitlegacy/wikispeedia", "872c68b22937650285ac88f8dc99baf547ff6ff5"
    ),
    "msweb": Origin("amirkrifa/ms-web-dataset", "d678e63cf925cd32fd56272364e8fad639f7ab26"),
    "pace-exact": Origin(*PACE, "exact/"),
    "pace-heuristic": Origin(*PACE, "heur/"),
    "weighted": Origin(
        "DennisWeiss/weighted-cluster-editing-algorithm-engineering",
        "883f2f3c80632b8ffc46a1d7900c43b8467ce97c",
        "smac-v2.10.03-master-778/example_scenarios/smac-wce/instances/train/",
    ),
    "cplib": Origin("MMSorensen/CP-Lib", "746b68abf14ed57a5de2507412f521efc5f9915f"),
    "pmed": Origin(
        "nicholasio/PMedianTabuSearch", "0cfd7e67dead86f3147761dc383645293c1722e8", "test-data/"
    ),
}


class Unavailable(Exception):
    """A file is not to be had. The message says what to fetch, and where to put it."""


def fetch(*sets: str) -> Path:
    """A data folder that has these sets, each in a folder of its name."""
    if local := os.environ.get("WTGPP_DATA"):
        root = Path(local).expanduser()
        for name in files_of(sets):
            if not (root / name).is_file():
                raise _unavailable(name, "it is not in the folder that WTGPP_DATA names")
        return root
    fill(CACHE, sets, replace=True)
    return CACHE


def sfld() -> tuple[wtgpp.Similarities, dict[str, str]]:
    """The similarities of Brown et al.'s 232 amidohydrolases, and their families."""
    stem = fetch("sfld") / "sfld" / "sfld_brown_et_al_amidohydrolases"
    return (
        wtgpp.read(f"{stem}_protein_similarities_for_beh.txt"),
        wtgpp.read_gold(f"{stem}_families_gold_standard.txt"),
    )


def fill(root: Path, sets: Iterable[str], replace: bool = False) -> None:
    """Download what `root` lacks. A file that differs is an error, unless we may `replace` it."""
    for each in sets:
        for name in files_of([each]):
            if (path := root / name).exists():
                if digest(name, path) == checksums()[name]:
                    continue
                if not replace:
                    raise Unavailable(f"{path} differs from its origin; move it out of the way")
                path.unlink()
            _download(name, path)
        _write_references(each, root / each / "reference.csv")


@cache
def checksums() -> dict[str, str]:
    lines = (RECORDS / "checksums.txt").read_text("utf-8").splitlines()
    return dict(line.split() for line in lines if not line.startswith("#"))


def files_of(sets: Iterable[str]) -> list[str]:
    names = []
    for each in sets:
        if each not in ORIGINS:
            raise ValueError(f"the data sets are {', '.join(ORIGINS)}, not {each!r}")
        names += [name for name in checksums() if name.startswith(f"{each}/")]
    return names


def url(name: str) -> str:
    each, _, inside = name.partition("/")
    repository, commit, folder = ORIGINS[each]
    if "goldstandard" in inside.replace("_", ""):
        folder = folder.replace("/datasets/", "/goldstandards/")
    return f"{HOST}/{repository}/{commit}/{folder}{inside}"


def digest(name: str, path: Path) -> str:
    content = path.read_bytes()
    if name == WIKISPEEDIA_PATHS:
        games = (line for line in content.splitlines() if line and not line.startswith(b"#"))
        content = b"\n".join(b"".join(line.split(b"\t")[3:4]) for line in games)
    return hashlib.sha256(content).hexdigest()


def _download(name: str, path: Path) -> None:
    if os.environ.get("WTGPP_OFFLINE", "0") not in ("", "0"):
        raise _unavailable(name, "WTGPP_OFFLINE forbids a download")

    def checked(address: str, draft: str, _: object) -> None:
        """Pooch moves the draft into place only if this returns."""
        pooch.HTTPDownloader(timeout=30)(address, draft, None)
        if digest(name, Path(draft)) != checksums()[name]:
            raise _unavailable(name, "what the origin sent has the wrong checksum")

    print(f"Downloading {name}", file=sys.stderr)
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(url(name), None, path.name, path.parent, downloader=checked)
    except OSError as error:  # the errors of requests are among them
        raise _unavailable(name, f"the download failed ({type(error).__name__})") from error


def _unavailable(name: str, why: str) -> Unavailable:
    return Unavailable(
        f"{name} is missing: {why}. With a network, run `python -m experiments.datasets FOLDER "
        f"{name.partition('/')[0]}` and set WTGPP_DATA=FOLDER. The file is at {url(name)}"
    )


def _write_references(each: str, path: Path) -> None:
    """The set's rows and columns of references.csv. A file that is there may have more: keep it."""
    lines = (RECORDS / "references.csv").read_text("utf-8").splitlines()
    table = csv.DictReader(line for line in lines if not line.startswith("#"))
    rows = [row for row in table if row.pop("set") == each]
    if not rows or path.exists():
        return
    columns = [column for column in rows[0] if any(row[column] for row in rows)]
    with path.open("w", newline="") as stream:
        writer = csv.DictWriter(stream, columns, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        "python -m experiments.datasets", description="Fill a folder with the public data sets."
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*", help=f"by default all: {', '.join(ORIGINS)}")
    given = parser.parse_args(arguments)
    sets = given.sets or list(ORIGINS)
    try:
        count = len(files_of(sets))
        fill(given.folder, sets)
    except (Unavailable, ValueError, OSError) as error:
        parser.exit(2, f"{error}\n")
    print(f"{given.folder} has the {count} files of {', '.join(sets)}")


if __name__ == "__main__":
    main()
