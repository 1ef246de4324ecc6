"""The command line, with the declared options that each command takes."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NoReturn, Protocol

from htmlparse_spiders.errors import OptionError, UsageError
from htmlparse_spiders.options import OPTIONS, Options
from htmlparse_spiders.options.option import Option, Switch


class Parser(argparse.ArgumentParser):
    def __init__(self, **arguments: Any) -> None:
        # Abbreviations would break when options are added.
        super().__init__(allow_abbrev=False, **arguments)
        self._declared: dict[str, argparse.Action] = {}
        self.set_defaults(command=self.prog, declared=self._declared)

    def add_options(self) -> None:
        """They are parsed as text. `read_options` reads it."""
        section: argparse._ActionsContainer = self
        heading, command = None, self.prog.partition(" ")[2]
        for name, option in OPTIONS.items():
            if option.group and command in option.group.commands:
                if option.group.heading not in (None, heading):
                    section = self.add_argument_group(heading := option.group.heading)
                self._declared[name] = _add(section, option)

    def format_help(self) -> str:
        for name, action in self._declared.items():
            action.help = OPTIONS[name].describe()
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")

    def parse_words(self, words: Sequence[str]) -> argparse.Namespace:
        """Like `parse_args`, but inputs may come after options as well as before them."""
        parsed, rest = self.parse_known_args(list(map(_spelled_out, words, [*words[1:], ""])))
        takes_inputs = "urls" in parsed.declared
        if unknown := [word for word in rest if not takes_inputs or re.match("-.", word)]:
            raise UsageError(f"unknown option {unknown[0]} (see {parsed.command} --help)")
        if rest:
            parsed.urls += rest
        return parsed


def _spelled_out(word: str, following: str) -> str:
    """In `--render URL`, the URL is not the option's value."""
    is_input = not following.isalpha()
    return f"{word}={Options.render.alone}" if word == Options.render.flag and is_input else word


class _Once(argparse.Action):
    """For an option whose last value must not silently win."""

    def __call__(self, parser: Any, parsed: Any, value: Any, name: str | None = None) -> None:
        if getattr(parsed, self.dest) is not None:
            parser.error(f"{name} can be given only once")
        setattr(parsed, self.dest, value)


def _add(section: argparse._ActionsContainer, option: Option[Any]) -> argparse.Action:
    if option is Options.urls:
        return section.add_argument(option.name, nargs="*", metavar=option.metavar)
    flags = [f"-{option.letter}", option.flag] if option.letter else [option.flag]
    if isinstance(option, Switch):
        return section.add_argument(*flags, action="store_true", default=None)
    if option.alone:
        return section.add_argument(*flags, nargs="?", const=option.alone, metavar=option.metavar)
    action: Any = "append" if option.repeats else _Once if option.is_given_once else "store"
    return section.add_argument(*flags, action=action, metavar=option.metavar)


class Commands(Protocol):
    def add_parser(self, name: str, *, help: str, description: str) -> Parser: ...


def add_parser(commands: Commands, name: str, summary: str, run: Any = None) -> Parser:
    """`run` takes what was parsed, and gives the exit status or None."""
    parser = commands.add_parser(
        name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
    )
    parser.set_defaults(run=run)
    return parser


def read_options(parsed: argparse.Namespace) -> Options:
    try:
        options = Options({name: vars(parsed)[name] for name in parsed.declared}, as_flags=True)
    except OptionError as error:
        raise UsageError(f"{error} (see {parsed.command} --help)") from None
    if "urls" in parsed.declared:
        require_inputs(options)
    return options


def require_inputs(options: Options) -> None:
    if not options.has_inputs:
        raise UsageError("name an input: a URL, a list file, a saved page or a folder")
