"""The `htmlparse` command. Its modules import Scrapy only once a command runs."""

import sys
from collections.abc import Sequence

from htmlparse_spiders import __version__
from htmlparse_spiders.cli.parser import Parser
from htmlparse_spiders.errors import RunError, UsageError
from htmlparse_spiders.output.standard_output import finish_short_writes
from htmlparse_spiders.support.platforms import require_unix


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        require_unix()
        finish_short_writes()
        words = sys.argv[1:] if arguments is None else arguments
        parsed = _parser().parse_words(words or ["--help"])
        return int(parsed.run(parsed) or 0)
    except RunError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130


def _parser() -> Parser:
    # Some of these cannot be imported on Windows.
    from htmlparse_spiders.cli import accounts, crawl, export, queue, report, schedule, serve

    parser = Parser(
        prog="htmlparse",
        description="Turn URLs, or saved HTML, into clean JSON.",
        epilog="For example: htmlparse crawl urls.txt -o out.jsonl",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (crawl, export, report, schedule, queue, serve, accounts):
        module.add_command(commands)
    return parser
