"""Time the sweep and both hierarchies on the SFLD proteins, as whole processes.

python -m experiments.sfld_thresholds DATA_FOLDER
"""

import json
import sys
from pathlib import Path
from statistics import median

from experiments.measuring import run_python, save, table

RUNS = 5
COMMANDS = (
    "sweep --thresholds 5:150:5",
    "sweep --thresholds 5:150:5 --no-hierarchies",
    "sweep --thresholds 5:150:0.1 --no-hierarchies",
    "hierarchy --thresholds 5:150:5 --direction top-down",
    "hierarchy --thresholds 5:150:5 --direction bottom-up",
    "hierarchy --thresholds 5:150:5 --direction bottom-up --enforce-mean",
)


def main(data: Path) -> None:
    pairs, gold = (next(data.glob(f"sfld/*{part}*")) for part in ("similarities", "gold"))
    rows = []
    for command in COMMANDS:
        arguments = "-m", "wtgpp", *command.split(), pairs, "--gold", gold, "--threads", 1, "--json"
        levels = json.loads(run_python(*arguments).output)["levels"]  # also compiles, if need be
        seconds = median(run_python(*arguments).wall for _ in range(RUNS))
        proven = f"{sum(level['status'] == 'optimal' for level in levels)} of {len(levels)}"
        best = max(levels, key=lambda level: (level["f_measure"], -level["threshold"]))
        scores = f"{best['f_measure']:.5f}", f"{best['threshold']:g}"
        rows.append([f"`{command}`", f"{seconds:.2f}", proven, *scores])
    heading = f"SFLD, whole process, one thread, kernels compiled; median of {RUNS} runs."
    header = "Command", "Seconds", "Levels proven", "Best F", "At"
    save("sfld_thresholds", [heading, "", *table(header, rows)])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
