"""Reading a record's types at run time."""

from collections.abc import Iterator
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, NotRequired, TypeVar, Union, get_args, get_origin

T = TypeVar("T")


class Shape(NamedTuple):
    """A type, apart from what is wrapped around it."""

    hint: Any
    marks: tuple[object, ...] = ()
    may_be_null: bool = False

    def marked(self, kind: type[T]) -> list[T]:
        return [mark for mark in self.marks if isinstance(mark, kind)]

    def members(self) -> Iterator[tuple[str, "Shape"]]:
        """Those of a `TypedDict`."""
        return ((key, shape_of(hint)) for key, hint in self.hint.__annotations__.items())


def shape_of(hint: Any) -> Shape:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is NotRequired:
        return shape_of(arguments[0])
    if origin is Annotated:
        inner = shape_of(arguments[0])
        return inner._replace(marks=inner.marks + arguments[1:])
    if origin in (Union, UnionType):
        [kind] = (each for each in arguments if each is not NoneType)
        return shape_of(kind)._replace(may_be_null=True)
    return Shape(hint)
