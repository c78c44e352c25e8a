"""The names of the formats. The command line lists them, so nothing is imported here."""

# Each reader is `(source: Source, request: Request) -> Similarities`.
READERS = {
    "pairs": "wtgpp.io.pairs:read_pairs",
    "matrix": "wtgpp.io.matrix:read_matrix",
    "cm": "wtgpp.io.cm:read_cm",
    "pace": "wtgpp.io.pace:read_pace",
    "cplib": "wtgpp.io.cplib:read_cplib",
    "weighted": "wtgpp.io.weighted:read_weighted",
    "blast": "wtgpp.io.blast:read_blast",
    "pmed": "wtgpp.io.pmed:read_pmed",
}

SCORINGS = ("beh", "soh", "cov-beh", "cov-soh", "score")

# Each output format, and the extension that picks it.
OUTPUTS = {
    "tsv": ".tsv",
    "csv": ".csv",
    "json": ".json",
    "clusters": ".clusters",
    "edits": ".edits",
    "graphml": ".graphml",
}
