from dataclasses import dataclass
from enum import StrEnum, auto

from agents.state import Option
from agents.vocabulary import Preference


class Calibration(StrEnum):
    CONFIRM = auto()
    PARTLY_CONFIRM = auto()
    CORRECT = auto()
    DENY = auto()
    ALREADY_ANSWERED = auto()
    RATHER_NOT_ANSWER = auto()


class Remark(StrEnum):
    """Talk to the guide that is neither story nor an answer."""

    COMPLAINT = auto()  # 你说话好怪
    REBUTTAL = auto()  # 重点不是客户: the reply was off, though no line need be wrong
    JOKE = auto()  # 我在开玩笑
    GOODBYE = auto()  # 不说了，来单了
    THANKS = auto()  # also 说出来好一点了


@dataclass(frozen=True)
class Mend:
    """A draft line reworded by the user's own correction (“不是他，是他妈”)."""

    item_id: str
    text: str
    spans: tuple[int, ...]


@dataclass(frozen=True)
class Hearing:
    """What a message says about the conversation so far, as far as rules can tell."""

    calibration: Calibration | None = None
    chosen: tuple[Option, ...] = ()  # the options or the guess that the user took, or a word given for a denied one
    answer: bool | None = None  # a plain yes or no to the pending question
    agreed_ids: tuple[str, ...] = ()  # inferred lines that the user agreed to
    denied_ids: tuple[str, ...] = ()  # lines that the user took back
    denied_words: tuple[str, ...] = ()  # claims never to restate: a refused guess, or 委屈 in “不是委屈”
    mends: tuple[Mend, ...] = ()
    unresolved: bool = False  # a correction whose target rules cannot find
    asides: frozenset[int] = frozenset()  # spans that are about the conversation, not the event
    remarks: frozenset[Remark] = frozenset()
    nothing_new: bool = False  # no span is left for the worksheet
    dont_know: bool = False
    listening: bool | None = None  # “别问了，听我说” gives True, “你问吧” False
    preference: Preference | None = None
    topic_id: str | None = None  # a topic from the "later" list that the user turns to
    accepts_closure: bool = False

    @property
    def corrects(self) -> bool:
        return self.calibration in (Calibration.PARTLY_CONFIRM, Calibration.CORRECT, Calibration.DENY)
