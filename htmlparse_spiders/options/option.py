"""What an option declares."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypeVar, overload

from htmlparse_spiders.errors import OptionError, RunError
from htmlparse_spiders.options.readers import Reader, Unfit, switch

if TYPE_CHECKING:
    from scrapy.settings import BaseSettings

T = TypeVar("T", covariant=True)

SECRET_ARGUMENTS = "HTMLPARSE_SECRET_ARGUMENTS"
"""The variable in which a job's process gets those of its arguments that `ps` must not show."""


class Group(NamedTuple):
    heading: str | None
    """In `--help`. With None, its options go on under the heading before."""
    commands: tuple[str, ...]
    """Those that take its options. Jobs files and `crawl()` take those of "crawl"."""
    is_for_spider: bool = True
    """If not, only the command uses its options."""


class Option(Generic[T]):
    """An attribute of `Options`. On an instance, it is the value that `read` gives.

    - `default` is written as a user would. () makes an option that can be repeated.
    - `alone` is its value on a command line that gives it none.
    - With a `group`, `max_pages` is `--max-pages`, and a key in jobs files and `crawl()`.
    - With a `setting`, it is kept there. `read_setting` is for one that Scrapy reads too, and
      that cannot take the option's units.
    - With none, it is a spider argument, if its group `is_for_spider`.
    - The value of a `secret` one may hold a password, and is shown nowhere.
    """

    @overload
    def __init__(self, read: Reader[T], default: str | int | tuple[()], **more: Any) -> None: ...
    @overload
    def __init__(self: "Option[T | None]", read: Reader[T], **more: Any) -> None: ...
    def __init__(  # type: ignore[misc]
        self,
        read: Reader[Any],
        default: str | int | tuple[()] | None = None,
        *,
        group: Group | None = None,
        help: str | Callable[[], str] = "",
        metavar: str | None = None,
        letter: str | None = None,
        setting: str | None = None,
        read_setting: Reader[Any] | None = None,
        is_given_once: bool = False,
        alone: str | None = None,
        secret: bool = False,
    ) -> None:
        self._read, self._read_setting, self._help = read, read_setting or read, help
        self.default, self.group, self.metavar, self.letter = default, group, metavar, letter
        self.setting, self.is_given_once, self.secret = setting, is_given_once, secret
        self.alone = alone
        self.repeats = default == ()
        self.is_argument = bool(group and group.is_for_spider and not setting)

    def __set_name__(self, owner: type, name: str) -> None:
        self.name, self.flag = name, f"--{name.replace('_', '-')}"

    @overload
    def __get__(self, values: None, owner: type) -> Self: ...
    @overload
    def __get__(self, values: "Values", owner: type) -> T: ...
    def __get__(self, values: "Values | None", owner: type) -> Self | T:
        if values is None:
            return self
        if self.name in values.given:
            given: T = values.given[self.name]
            return given
        value = self.value_in(values.settings)
        if values.settings and values.settings.frozen:
            vars(values)[self.name] = value  # found before this method from now on
        return value

    def describe(self) -> str:
        text = self._help if isinstance(self._help, str) else self._help()
        is_shown = self.default and "(default" not in text
        return f"{text} (default: {self.default})" if is_shown else text

    def read(self, value: object, label: str) -> T:
        """`label` is its name as the user wrote it."""
        return self._checked(self._read, value, label, OptionError)

    def value_in(self, settings: "BaseSettings | None") -> T:
        """Or else its default."""
        if self.setting and settings and (value := settings[self.setting]) is not None:
            return self._checked(self._read_setting, value, self.setting, RunError)
        default: T = None if self.default is None else self._read(self.default)  # type: ignore[assignment]
        return default

    def _checked(self, read: Reader[T], value: object, label: str, kind: type[RunError]) -> T:
        try:
            return read(value)
        except Unfit as error:
            raise kind(f"{label} {error}") from None
        except ValueError as error:
            raise kind(f"{label}: {error}") from None


class Switch(Option[bool]):
    """An option that takes no value on the command line, and is off unless given."""

    def __init__(self, group: Group, help: str, **more: Any) -> None:
        super().__init__(switch, False, group=group, help=help, **more)


class Values:
    """One run's. Those that were given are checked at once; None is as good as not given."""

    def __init__(
        self,
        given: Mapping[str, object],
        settings: "BaseSettings | None" = None,
        *,
        as_flags: bool = False,
    ) -> None:
        self.given: dict[str, Any] = {}
        self.settings = settings
        for name, value in given.items():
            option: Option[object] = getattr(type(self), name)
            if value is not None:
                self.given[name] = option.read(value, option.flag if as_flags else name)
