"""Time the sweep and both hierarchies on the SFLD proteins, as whole processes.

Run as `python -m experiments.sfld_thresholds DATA_FOLDER`.
"""

import json
import os
import platform
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import Any

RUNS = 5
RESULT = Path(__file__).parent / "results" / "sfld_thresholds.md"
COMMANDS = (
    "sweep --thresholds 5:150:5",
    "sweep --thresholds 5:150:5 --no-hierarchies",
    "sweep --thresholds 5:150:0.1 --no-hierarchies",
    "hierarchy --thresholds 5:150:5 --direction top-down",
    "hierarchy --thresholds 5:150:5 --direction bottom-up",
    "hierarchy --thresholds 5:150:5 --direction bottom-up --enforce-mean",
)


def timed(arguments: list[str]) -> tuple[float, float, dict[str, Any]]:
    """Wall seconds, CPU seconds and the output of one process."""

    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    began, used = time.perf_counter(), cpu()
    done = subprocess.run(
        [sys.executable, "-m", "wtgpp", *arguments], capture_output=True, check=True
    )
    return time.perf_counter() - began, cpu() - used, json.loads(done.stdout)


def main(data: Path) -> None:
    pairs, gold = (next(data.glob(f"sfld/*{part}*")) for part in ("similarities", "gold"))
    lines = [
        f"SFLD, whole process, one thread, kernels compiled; median of {RUNS} runs on "
        f"{os.cpu_count()} {platform.machine()} cores with a load of {os.getloadavg()[0]:.1f}.",
        "",
        "| Command | Wall s | CPU s | Levels proven | Best F | At |",
        "|---|---|---|---|---|---|",
    ]
    for command in COMMANDS:
        arguments = [*command.split(), str(pairs), "--gold", str(gold), "--threads", "1", "--json"]
        levels = timed(arguments)[2]["levels"]  # also compiles, if need be
        walls, cpus, _ = zip(*(timed(arguments) for _ in range(RUNS)), strict=True)
        proven = sum(level["status"] == "optimal" for level in levels)
        best = max(levels, key=lambda level: (level["f_measure"], -level["threshold"]))
        lines.append(
            f"| `{command}` | {median(walls):.2f} | {median(cpus):.2f} | {proven} of {len(levels)} "
            f"| {best['f_measure']:.5f} | {best['threshold']:g} |"
        )
    RESULT.write_text("\n".join(lines) + "\n")
    print(*lines, sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
