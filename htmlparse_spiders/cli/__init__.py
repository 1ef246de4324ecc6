"""The `htmlparse` command. Its modules import Scrapy only once a command runs."""

import json
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from htmlparse_spiders import __version__
from htmlparse_spiders.cli.parser import Parser
from htmlparse_spiders.errors import RunError, UsageError
from htmlparse_spiders.options.option import SECRET_ARGUMENTS
from htmlparse_spiders.output.standard_output import finish_short_writes
from htmlparse_spiders.support.platforms import require_unix

_MODULES = ("read", "crawl", "export", "report", "schedule", "queue", "serve", "mcp")
"""Each has the command of its name."""


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        require_unix()
        finish_short_writes()
        words = sys.argv[1:] if arguments is None else arguments
        words = [*words, *json.loads(os.environ.pop(SECRET_ARGUMENTS, "[]"))]
        parsed = _parser(words).parse_words(words or ["--help"])
        return int(parsed.run(parsed) or 0)
    except RunError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130


def _parser(words: Sequence[str]) -> Parser:
    parser = Parser(
        prog="htmlparse",
        description="Turn URLs, or saved HTML, into clean JSON or Markdown.",
        epilog="For example: htmlparse crawl urls.txt -o out.jsonl",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    # Late, since some cannot be imported on Windows; and a crawl need not wait for the others.
    for name in [name for name in _MODULES if name in words[:1]] or (*_MODULES, "accounts"):
        import_module(f"{__name__}.{name}").add_command(commands)
    return parser
