"""CP-Lib instances: n, then the upper triangle of signed weights."""

from wtgpp.io.counted import as_signed_weights, count_and_body, numbered_ids, triangle
from wtgpp.io.request import Request
from wtgpp.io.source import Source
from wtgpp.model.pairs import from_triangle
from wtgpp.model.similarities import Similarities


def read_cplib(source: Source, request: Request) -> Similarities:
    count, body = count_and_body(source)
    weights = triangle(body, count)
    return as_signed_weights(from_triangle(numbered_ids(count), weights, request.rules))
