"""What can be asked for, defaults first. The command line lists these, so nothing is imported."""

MEDOID_METHODS = (
    "swap",
    "exact",
    "dynamic",
    "transfer",
    "adaptive",
    "adaptive-literal",
    "hierarchical",
)
LINKAGES = ("average", "complete", "single", "ward")
CENTRE_METHODS = ("dynamic", "transfer", "adaptive", "adaptive-literal")
PROTOTYPES = ("mean", "median")
MEASURES = ("jaccard", "cosine", "tfidf")
DISTANCE_FORMATS = ("matrix", "pairs", "pmed", "npy")
VISIT_FORMATS = ("requests", "paths", "msweb")
