"""The command line. Commands import the library inside their bodies, so help is instant."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Any, NoReturn

import click

from wtgpp import __version__

COMMANDS = {
    "solve": "wtgpp.cli.solve:solve",
    "explain": "wtgpp.cli.explain:explain",
    "histogram": "wtgpp.cli.plots:histogram",
    "verify": "wtgpp.cli.verify:verify",
    "medoids": "wtgpp.cli.medoids:medoids",
    "centres": "wtgpp.cli.medoids:centres",
    "usage": "wtgpp.cli.medoids:usage",
    "sweep": "wtgpp.cli.sweep:sweep",
    "hierarchy": "wtgpp.cli.hierarchy:hierarchy",
    "lemmas": "wtgpp.cli.lemmas:lemmas",
    "optima": "wtgpp.cli.optima:optima",
    "compare": "wtgpp.cli.compare:compare",
    "generate": "wtgpp.cli.generate:generate",
}

BAD_INPUT = 2
INTERRUPTED = 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        from wtgpp.model.errors import InputError

        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            cause = error.format_message().replace("\n\t", " ")  # click lists choices on lines
            stop = "" if cause.endswith((".", "?", ")")) else "."
            _fail(f"{cause}{stop} See '{(error.ctx or ctx).command_path} --help'.")
        except InputError as error:
            _fail(str(error))
        except BrokenPipeError:
            raise  # click leaves quietly
        except OSError as error:
            _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        except MemoryError:
            _fail("there is not enough memory for this input")
        except KeyboardInterrupt:
            _fail("interrupted", INTERRUPTED)


def _fail(message: str, status: int = BAD_INPUT) -> NoReturn:
    click.echo(f"wtgpp: {' '.join(message.splitlines())}", err=True)
    sys.exit(status)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="wtgpp %(version)s")
def cli() -> None:
    """Transitivity Clustering, solved exactly: similarities in, a proven clustering out."""


def main(arguments: Sequence[str] | None = None) -> None:
    # Our own threads do the parallel work; a pool for linear algebra would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # Leave through the handlers that remove half-written files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    cli(arguments, prog_name="wtgpp")
