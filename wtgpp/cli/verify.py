"""`wtgpp verify`."""

import sys
from dataclasses import asdict
from typing import Any

import click

from wtgpp.cli import options
from wtgpp.cli.output import emit, emit_json, tell

REJECTED = 1


@click.command()
@options.file_argument
@click.argument("certificate", type=options.InputPath())
@options.threshold_option
@options.reading_options
@options.json_option
def verify(
    file: str, certificate: str, threshold: float | None, reading: dict[str, Any], as_json: bool
) -> None:
    """Check a certificate from 'wtgpp solve', in integer arithmetic.

    Read FILE with the options it was solved with. The certificate states its threshold; give -t to
    insist on one. The exit status is 0 if it holds and 1 if it is rejected.
    """
    import wtgpp

    try:
        verdict = wtgpp.verify(wtgpp.read(file, **reading), certificate)
        if threshold not in (None, verdict.threshold):
            raise wtgpp.Rejected(f"the certificate is for the threshold {verdict.threshold}")
    except wtgpp.Rejected as reason:
        tell(f"rejected: {reason}")
        sys.exit(REJECTED)
    if as_json:
        emit_json(asdict(verdict), None)
    else:
        emit(str(verdict), None)
