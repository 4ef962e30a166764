"""Reads a command by the patterns in fixtures/commands/patterns.yaml."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from agents.pattern_file import PatternFile
from agents.text import fold

FORMS = PatternFile("commands/patterns.yaml")
LONGEST_COMMAND = 30
CLAUSES_AT_EACH_END = 4
SHORTEST_STORY = 4
LONGEST_EXCUSE = 9
STRANGE_LETTERS_IN_A_REQUEST = 4
_QUOTED = re.compile(r"“[^“”]{0,200}”|「[^「」]{0,200}」|\"[^\"]{0,200}\"")
# A space ends a clause unless it parts two Latin words. A colon stays on the clause that it ends.
_CLAUSE = re.compile(r"(?:[^\W_]|['’]|(?<=[a-z]) (?=[a-z]))+[:：]?")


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


NO_COMMAND = Command(CommandKind.NONE)
# Finishing shows the record too, and “不聊这个了，先停一下” must above all stop.
_PRECEDENCE = (CommandKind.PAUSE, CommandKind.FINISH, CommandKind.ORGANIZE, CommandKind.SKIP_TOPIC)


@dataclass(frozen=True)
class _Order:
    """One clause that reads as a command."""

    place: int
    kind: CommandKind
    subject: str = ""
    weak: bool = False  # the same words are common in a story
    with_story: bool = False


def read_by_patterns(clauses: Sequence[str]) -> Command:
    # People give a command as they begin or end, so the middle of a long message is story.
    places = [at for at in range(len(clauses)) if min(at, len(clauses) - 1 - at) < CLAUSES_AT_EACH_END]
    orders = [order for at in places if (order := _order(clauses, at))]
    if not orders:
        return Command(CommandKind.PAUSE) if _only_asks_to_wait(clauses) else NO_COMMAND
    taken = {order.place for order in orders}
    story = [at for at, clause in enumerate(clauses) if at not in taken and tells_story(clause)]
    orders = [order for order in orders if not _is_overruled(order, clauses, story, alone=len(orders) == 1)]
    if not orders:
        return NO_COMMAND
    kind = _strongest(orders, clauses)
    subject = next((order.subject for order in orders if order.subject and order.kind is kind), "")
    return Command(kind, subject, with_story=bool(story) or any(order.with_story for order in orders))


def clauses_of(text: str) -> list[str]:
    folded = fold(text).strip()
    for slip, word in FORMS.pairs("spellings"):
        folded = re.sub(slip, word, folded)
    if not _QUOTED.fullmatch(folded):
        folded = _QUOTED.sub("某话", folded)
    return [re.sub("[ '’]", "", clause) for clause in _CLAUSE.findall(folded)]


def _only_asks_to_wait(clauses: Sequence[str]) -> bool:
    rest = [clause for clause in clauses if not FORMS["bare_wait"].fullmatch(clause)]
    return len(rest) < len(clauses) and all(FORMS["excuse"].fullmatch(clause) for clause in rest)


def _order(clauses: Sequence[str], place: int) -> _Order | None:
    clause = clauses[place]
    if FORMS["not_an_order"].search(clause[-LONGEST_COMMAND:]):
        return None
    order = _whole(clause, place) if len(clause) <= LONGEST_COMMAND else None
    order = order or _by_key(clause, place) or _after_other_words(clause, place)
    if not order or (place and FORMS["speech"].search(clauses[place - 1][-LONGEST_COMMAND:])):
        return None
    return order


def _whole(clause: str, place: int) -> _Order | None:
    if not (match := FORMS["command"].fullmatch(clause.rstrip(":："))):
        return None
    kind = CommandKind(str(match.lastgroup))
    if kind is not CommandKind.SKIP_TOPIC:
        return _Order(place, kind, weak=bool(FORMS["needs_solitude"].search(clause)))
    if FORMS["unnamed_skip"].fullmatch(clause):
        return _Order(place, kind)
    return None if (subject := subject_of(clause)) is None else _Order(place, kind, subject)


def subject_of(clause: str) -> str | None:
    """What a skip names: empty for 这个 or 他, and None if the clause closes no subject."""
    named = next((found for pattern in FORMS.each("subject_of") if (found := pattern.fullmatch(clause))), None)
    if not named or FORMS["no_subject"].search(named["subject"]):
        return None
    return "" if FORMS["no_name"].fullmatch(named["subject"]) else named["subject"]


def _by_key(clause: str, place: int) -> _Order | None:
    if len(clause) > LONGEST_COMMAND or not (key := FORMS["key"].search(clause)):
        return None
    before, after = clause[: key.start()], clause[key.end() :]
    strange = set(before + after).difference(*FORMS.words("steering_letters"))
    allowed = STRANGE_LETTERS_IN_A_REQUEST if FORMS["requesting"].search(clause) else 0
    if len(strange) > allowed or FORMS["narrating"].search(clause):
        return None
    if FORMS["key_is_told"].search(before) or FORMS["key_is_past"].match(after):
        return None
    return _Order(place, CommandKind(str(key.lastgroup)), weak=bool(FORMS["needs_solitude"].search(clause)))


def _after_other_words(clause: str, place: int) -> _Order | None:
    """Without punctuation, a command may end a clause that begins with a reason or a story."""
    match = FORMS["closing_command"].search(clause, max(0, len(clause) - LONGEST_COMMAND))
    if not match:
        return None
    before = clause[: match.start()]
    if FORMS["in_story"].search(before[-8:]) and not FORMS["own_wish"].search(before):
        return None
    return _Order(place, CommandKind(str(match.lastgroup)), with_story=tells_story(before))


def tells_story(clause: str) -> bool:
    if len(clause) > LONGEST_COMMAND:
        return True
    return len(clause) >= SHORTEST_STORY and not FORMS["leave_taking"].fullmatch(clause)


def _is_overruled(order: _Order, clauses: Sequence[str], story: Sequence[int], *, alone: bool) -> bool:
    """Whether the rest of the message shows that the words were not meant as a command."""
    after = [clause[:LONGEST_COMMAND] for clause in clauses[order.place + 1 : order.place + 3]]
    if order.kind is not CommandKind.SKIP_TOPIC and any(FORMS["carries_on"].search(clause) for clause in after):
        return True
    if not story:
        return False
    if after and FORMS["idiom_goes_on" if order.kind is CommandKind.SKIP_TOPIC else "reaction"].search(after[0]):
        return True
    if story[-1] > order.place and FORMS["taking_floor"].fullmatch(clauses[order.place]):
        return True
    narrates = any(len(clauses[at]) > LONGEST_EXCUSE or FORMS["narrating"].search(clauses[at]) for at in story)
    return order.weak and (len(story) > 1 or (alone and narrates))


def _strongest(orders: Sequence[_Order], clauses: Sequence[str]) -> CommandKind:
    # “不聊了，一会儿再说” and “我说完了，帮我整理” each mean their more exact half.
    exact = [order for order in orders if not FORMS["loose"].search(clauses[order.place])]
    return min((order.kind for order in exact or orders), key=_PRECEDENCE.index)
