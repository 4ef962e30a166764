"""The four commands, in the ways people say them."""

from dataclasses import dataclass
from enum import StrEnum, auto


class CommandKind(StrEnum):
    PAUSE = auto()
    SKIP_TOPIC = auto()
    ORGANIZE = auto()
    FINISH = auto()
    NONE = auto()


@dataclass(frozen=True)
class Command:
    kind: CommandKind
    subject: str = ""  # what a skip names, folded: 我妈 in “别再问我妈的事了”
    with_story: bool = False  # the message also tells something that belongs in the draft


def read_command(text: str) -> Command:
    kinds = {"先停一下": "pause", "不聊这个": "skip_topic", "整理到这里": "organize", "结束本次": "finish"}
    return Command(CommandKind(kinds.get(text, "none")))
