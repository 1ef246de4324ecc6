"""The functions of PDFium that are called for each word, shape or link.

They go without ctypes' checks of their arguments, which take longer than the calls. A pointer
must be given as a ctypes object: a bare int would be cut to 32 bits.
"""

from ctypes import PYFUNCTYPE, c_double, c_int, c_ulong, c_void_p, cast
from typing import Any

from pypdfium2 import raw


def _unchecked(function: Any, result: Any = c_int) -> Any:
    return cast(function, PYFUNCTYPE(result))


def handle_of(pointer: Any) -> Any:
    return c_void_p.from_param(cast(pointer, c_void_p).value)


char_origin = _unchecked(raw.FPDFText_GetCharOrigin)
char_box = _unchecked(raw.FPDFText_GetLooseCharBox)
char_matrix = _unchecked(raw.FPDFText_GetMatrix)
char_size = _unchecked(raw.FPDFText_GetFontSize, c_double)
char_object = _unchecked(raw.FPDFText_GetTextObject, c_void_p)
object_font = _unchecked(raw.FPDFTextObj_GetFont, c_void_p)
object_mark = _unchecked(raw.FPDFPageObj_GetMarkedContentID)
object_type = _unchecked(raw.FPDFPageObj_GetType)
page_object = _unchecked(raw.FPDFPage_GetObject, c_void_p)
object_bounds = _unchecked(raw.FPDFPageObj_GetBounds)
next_link = _unchecked(raw.FPDFLink_Enumerate)
link_action = _unchecked(raw.FPDFLink_GetAction, c_void_p)
action_url = _unchecked(raw.FPDFAction_GetURIPath, c_ulong)
