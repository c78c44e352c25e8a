"""The edited graph as GraphML, for Cytoscape and Gephi."""

import re
from collections.abc import Iterator
from html import escape

from wtgpp.model.edits import KINDS, Edges
from wtgpp.model.result import Clustering

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
KEYS = [
    ("node", "name", "string"),
    ("node", "cluster", "int"),
    ("edge", "edit", "string"),
    ("edge", "value", "double"),
    ("edge", "cost", "double"),
]


def graphml_lines(result: Clustering, edges: Edges) -> Iterator[str]:
    """Line by line, as a graph library would hold millions of edges in memory."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, name, kind in KEYS:
        yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'
    yield '<graph edgedefault="undirected">\n'
    names = [_escaped(str(name)) for name in result.ids]
    for name, label in zip(names, result.labels.tolist(), strict=True):
        data = f'<data key="name">{name}</data><data key="cluster">{label}</data>'
        yield f'<node id="{name}">{data}</node>\n'
    for first, second, kind, value, cost in zip(*(c.tolist() for c in edges), strict=True):
        number = repr(value).replace("inf", "Infinity")  # as Java reads it
        yield (
            f'<edge source="{names[first]}" target="{names[second]}">'
            f'<data key="edit">{KINDS[kind]}</data><data key="value">{number}</data>'
            f'<data key="cost">{cost!r}</data></edge>\n'
        )
    yield "</graph>\n</graphml>\n"


def _escaped(text: str) -> str:
    text = escape(NOT_XML.sub(lambda found: ascii(found[0])[1:-1], text))
    return text.replace("\t", "&#9;").replace("\n", "&#10;").replace("\r", "&#13;")
