"""Chinese bylines, which stand inside the first or last sentence as often as on a line."""

import re
from collections.abc import Iterator
from itertools import takewhile

from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.ranking import Candidate

_HAN = "\u4e00-\u9fff"
# "本报讯（记者 陈某）", "海港日报记者 林海平 周晓岚" and "文/陈某", but not "记者了解到".
_BYLINE = re.compile(
    rf"(?:[记記]者(?:[ ：:/／丨｜|]+|(?=[{_HAN}、]{{2,11}}(?:[）)】]|$))|(?=[{_HAN}]{{2,3}}[ 、]))"
    rf"|(?:作者|撰文|撰稿|(?<![{_HAN}])文) ?[：:/／丨｜|] ?)([{_HAN}·、，, ]{{2,40}})"
)
_OTHER_ROLE = re.compile(
    "通[讯訊][员員]|[实實][习習]|[见見][习習]|[摄攝]|[编編][辑輯]|[责責][任编編]|[来來]源|[报報][道導]"
    "|[发發][自布佈表]|[时時][间間]|日期|[点點][击擊]|[浏瀏][览覽]|[阅閱][读讀]|[综綜]合|[制製供][图圖]|[记記]者"
)
_NAME = re.compile(rf"[{_HAN}]{{2,4}}|[{_HAN}]{{1,5}}·[{_HAN}]{{1,5}}")
_SPREAD_NAME = re.compile(rf"(?<![{_HAN}])([{_HAN}]) ([{_HAN}])(?![{_HAN}])")
_NO_NAME = re.compile(
    "[的了在从從是们們]|[采採][访訪]|[获獲]悉|[注註]意|佚名|未知|不[详詳]|本站|本[报報]|[招会會问問]$"
)
_EDGE = 70
_CUES = ("opens_the_line", "ends_at_the_name", "is_a_phrase", "has_a_colon")


def reporters(page: ParsedPage) -> Iterator[Candidate]:
    layout, blocks = page.layout, page.body.blocks
    for position in (*layout.opening[bool(layout.headline) :], *layout.closing):
        text = blocks[position].text
        for edge in dict.fromkeys((text[:_EDGE] + "。" * (len(text) > _EDGE), text[-_EDGE:])):
            found = _BYLINE.search(edge)
            if found and (names := _names(found[1], edge[found.end() :][:1])):
                yield Candidate("\n".join(names), _CUES, position)
                return


def _names(run: str, following: str) -> list[str]:
    own = _OTHER_ROLE.split(run)[0]
    names = re.findall("[^、，, ]+", _SPREAD_NAME.sub(r"\1\2", own))
    if own == run and following in ("。", "？", "！", "：", ":"):  # the last is no name
        names = names[:-1]
    return list(takewhile(lambda name: _NAME.fullmatch(name) and not _NO_NAME.search(name), names))
