"""Results as JSON."""

import json
from typing import Any

import numpy as np

from wtgpp.io.source import File, open_source
from wtgpp.model.errors import InputError
from wtgpp.model.result import Clustering, Result, Status

FORMAT_VERSION = 1


def as_document(result: Clustering) -> dict[str, Any]:
    """A partition as plain data. Ids become text."""
    names = np.array(list(map(str, result.ids)), object)
    ordered = names[np.argsort(result.labels, kind="stable")].tolist()
    ends = np.cumsum(np.bincount(result.labels)).tolist()
    document = {
        "format_version": FORMAT_VERSION,
        "status": str(result.status),
        "cost": result.cost,
        "lower_bound": result.lower_bound,
        "gap": result.gap,
        "seconds": result.seconds,
        "method": result.method,
        "notes": list(result.notes),
    }
    if isinstance(result, Result):
        document |= {"threshold": result.threshold, "closed_by": dict(result.closed_by)}
        if result.certificate is not None:
            document["certificate"] = result.certificate
    document["clusters"] = [ordered[a:b] for a, b in zip([0, *ends], ends, strict=False)]
    document["ids"] = names.tolist()
    return document


def to_json(document: Any) -> str:
    return json.dumps(document, ensure_ascii=False, default=lambda value: value.tolist()) + "\n"


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise InputError("the JSON is nested too deeply, or has too long a number") from None


def load(file: File) -> Result:
    """Open a result that was written as JSON. Its ids are text."""
    with open_source(file) as source:
        document = parse_json(source.whole.text)
        if not isinstance(document, dict) or "format_version" not in document:
            raise InputError("this is not a result written by wtgpp")
        if document["format_version"] != FORMAT_VERSION:
            version = document["format_version"]
            raise InputError(
                f"the format version is {version!r}; this wtgpp reads {FORMAT_VERSION}"
            )
        try:
            return _from_document(document)
        except KeyError as error:
            raise InputError(f"this is not a result of wtgpp solve: it lacks {error}") from None
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"the result is damaged: {error}") from None


def _from_document(document: dict[str, Any]) -> Result:
    clusters, ids = document["clusters"], tuple(document["ids"])
    label_of = {name: label for label, cluster in enumerate(clusters) for name in cluster}
    if not len(set(ids)) == len(ids) == len(label_of) == sum(map(len, clusters)):
        raise ValueError("its clusters are not a partition of its ids")
    return Result(
        ids=ids,
        labels=np.array([label_of[name] for name in ids], np.int64),
        status=Status(document["status"]),
        method=str(document["method"]),
        notes=tuple(map(str, document["notes"])),
        closed_by=dict(document["closed_by"]),
        certificate=document.get("certificate"),
        cost=float(document["cost"]),
        lower_bound=float(document["lower_bound"]),
        seconds=float(document["seconds"]),
        threshold=float(document["threshold"]),
    )
