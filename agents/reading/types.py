"""What rules can read in one turn. All text is the user's own, simplified, with 我 left as it is (see `slot`)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto

from agents.vocabulary import Layer, Signal


class Whose(StrEnum):
    USER = auto()
    OTHER = auto()  # another person, or a line of theirs that the user quotes or pastes
    NOBODY = auto()  # a thing, or an event with no one in it


class Stance(StrEnum):
    STATED = auto()
    NEGATED = auto()  # 我没生气
    HYPOTHETICAL = auto()  # 要是…我会生气; also wished for, asked about, or only said by someone else
    PAST = auto()  # over by now: 以前很怕, 本来挺开心的


@dataclass(frozen=True, slots=True)
class Feeling:
    word: str  # bare, so it fits a slot: 委屈, 气, 烦, 难受
    phrase: str  # as a record line: 委屈, 气自己, 很难受, 有点空
    span: int
    whose: Whose = Whose.USER
    stance: Stance = Stance.STATED
    person: str = ""  # who feels it, when that is someone else and they are named
    pleasant: bool = False
    vague: bool = False  # 难受, 乱, or a word that the ontology lacks
    at_self: bool = False  # 气我自己
    uncertain: bool = False  # 分不清是气还是委屈
    code: str | None = None
    start: int = 0  # of the word in its clause's text
    end: int = 0

    @property
    def is_own(self) -> bool:
        """The user says that they feel it."""
        return self.whose is Whose.USER and self.stance is Stance.STATED


@dataclass(frozen=True, slots=True)
class Clause:
    span: int  # the number of the span it was read from
    text: str  # without fillers, emoji, closing particles or punctuation; empty if nothing else was there
    whose: Whose = Whose.NOBODY
    subject: str = ""  # as named here or carried over from an earlier clause: 我, 他, 我妈, 小周
    people: tuple[str, ...] = ()  # others named in it, pronouns included
    layer: Layer | None = None  # None: a greeting, a question to the guide, or too little to tell
    signals: frozenset[Signal] = frozenset()
    feelings: tuple[Feeling, ...] = ()
    salience: float = (
        0  # how much it tells about the user; 0 for chit-chat, about 1 for a plain event, 2 or more for one that stings
    )
    sentence: int = 0  # clauses of one sentence share it
    asks: bool = False
    quoted: bool = False  # someone else's words: reported speech, or their line in a pasted chat
    link: str = ""  # the connective that was trimmed off the front of `text`: 可是, 结果, 因为
    speaker: str = ""  # the name before its line, in a pasted chat
    named_in: int = 0  # the span that holds that name
    names_subject: bool = False
    background: bool = False  # it sets the scene: 我今年三十六
    narrates: float = 0  # the chance that it tells what happened, not what the user makes of it


@dataclass(frozen=True, slots=True)
class Cue:
    """Where a signal shows. A part is "" when it is absent or will not cut cleanly.

    signal          marker      first                        second
    MISMATCH        明明        我提前说了                   室友还是带人回来住
    EXPECTATION     本来以为    她会来送我                   就发了个表情
    TORN            又怕        想说这是我做的               别人觉得我计较 (fits after the marker)
    UNSAID          想问        凭什么 (the unsaid line)     好的 (what was said instead)
    WISH            想要        想要个准话 (with its verb)   个准话 (fits after the marker)
    TWO_FEELINGS                烦                           心虚
    SHOULD          不该        生气 (the feeling, if any)   为这点事生气 (fits after the marker)
    READS_OTHER     就是觉得    教练 (who)                   我笨 (the reading)
    OTHERS_FEELING              我妈 (who)                   焦虑
    NAMED_FEELING, VAGUE_FEELING, PLEASANT:  first is the word, second the phrase
    PLAIN_STORY                 an early event               the last event, if there are two
    ASKS_DECISION   该不该      分手                         the other option of “A还是B”
    ASKS_MOTIVE     是不是      他 (who)                     不想跟我结婚
    any other       its word    the clause
    """

    signal: Signal
    clauses: tuple[Clause, ...]
    marker: str = ""
    first: str = ""
    second: str = ""


@dataclass(frozen=True, slots=True)
class Matter:
    """One thing that a message is about."""

    label: str  # short, for the topic list: 催婚, 项目, 和男朋友的事
    clauses: tuple[Clause, ...]  # none for the running topic, when a message only adds other matters to it
    gist: str = ""  # its most telling clause: 我妈天天催婚


@dataclass(frozen=True)
class Reading:
    clauses: tuple[Clause, ...] = ()  # one for each span, in order, asides included
    cues: Mapping[Signal, Cue] = field(default_factory=dict)  # for each signal shown, its best instance
    topics: tuple[Matter, ...] = ()  # the main one first, then at most two separate ones
    codes: frozenset[str] = frozenset()  # ontology entries that the user's own experience names, and their groups

    @property
    def signals(self) -> frozenset[Signal]:
        return frozenset(self.cues)

    @property
    def feelings(self) -> tuple[Feeling, ...]:
        """Everyone's, whatever the stance."""
        return tuple(feeling for clause in self.clauses for feeling in clause.feelings)

    @property
    def own_feelings(self) -> tuple[Feeling, ...]:
        """What the user says they feel, each word once."""
        return tuple({feeling.word: feeling for feeling in self.feelings if feeling.is_own}.values())

    @property
    def people(self) -> tuple[str, ...]:
        """The others who are named, the most mentioned first and pronouns last."""
        named = [person for clause in self.clauses for person in clause.people]
        return tuple(sorted(dict.fromkeys(named), key=lambda person: (person[0] in "他她", -named.count(person))))

    @property
    def salient(self) -> tuple[Clause, ...]:
        """The clauses that say something, the most telling first; of equals, the later one."""
        told = (clause for clause in self.clauses if clause.salience > 0)
        return tuple(sorted(told, key=lambda clause: (-clause.salience, -clause.span)))

    def in_layer(self, layer: Layer) -> tuple[Clause, ...]:
        return tuple(clause for clause in self.clauses if clause.layer is layer)
