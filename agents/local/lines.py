"""Draft lines from a reading: the user's own phrases, each whole enough to stand alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from agents.lexicon import has, pattern, words
from agents.ontology import baseline_ontology
from agents.reading import Clause, Feeling, Whose, read
from agents.reading.cleaning import core, simplified
from agents.reading.cues import sensation_in
from agents.roles import Proposal
from agents.spans import cut
from agents.state import Message, State
from agents.vocabulary import Layer, Signal

LONGEST_EVENT = 56
LONGEST_REMARK = 44
SHORTEST_EVENT = 5
_FRAGMENT = 5


@dataclass(frozen=True)
class Line:
    layer: Layer
    clauses: tuple[Clause, ...]

    @property
    def text(self) -> str:
        text = ""
        for before, clause in zip((None, *self.clauses), self.clauses, strict=False):
            if clause.speaker and (not before or before.speaker != clause.speaker):
                text += f"{'，' if before else ''}{clause.speaker}：{clause.text}"
            elif before:
                speech = clause.quoted and not before.quoted and has("reports", before.text)
                speech = speech and not has("reports", clause.text[:1])
                text += ("：" if speech and not text.endswith("：") else "，") + clause.link + clause.text
            else:
                paired = has("needs_its_pair", clause.link) and len(self.clauses) > 1
                headless = has("carries_on", clause.link) and not clause.subject and self.layer is Layer.SITUATION
                text = (clause.link if paired or headless else "") + clause.text
        return pattern("emphasis").sub("", text)

    @property
    def weight(self) -> float:
        """A line is worth its most telling clause, and a little for the rest."""
        saliences = [clause.salience for clause in self.clauses]
        return 0.8 * max(saliences) + 0.2 * sum(saliences)

    @property
    def is_background(self) -> bool:
        return 2 * sum(clause.background for clause in self.clauses) > len(self.clauses)

    def proposal(self) -> Proposal:
        spans = {number for clause in self.clauses for number in (clause.named_in, clause.span) if number}
        return Proposal(self.layer, self.text, tuple(sorted(spans)))


def _length(clauses: Sequence[Clause]) -> int:
    return sum(len(clause.link) + len(clause.text) + 1 for clause in clauses)


def _is_open(clause: Clause) -> bool:
    """It leans on the clause after it."""
    return has("dangling", clause.link + clause.text) or has("dangling", clause.text)


def _adjoin(first: Clause, second: Clause) -> bool:
    return first.sentence == second.sentence and second.span - first.span == 1


def remarks(clauses: Sequence[Clause]) -> list[Line]:
    """Meaning, need, response and body lines, each with the neighbours that it cannot do without."""
    lines: list[Line] = []
    taken = -1
    for at, clause in enumerate(clauses):
        if clause.layer is Layer.EMOTION:
            lines += beside_feeling(clause)
        if at <= taken or clause.layer in (None, Layer.SITUATION, Layer.EMOTION):
            continue
        first = last = at
        while (
            first - 1 > taken and _leads_into(clauses[first - 1], clauses[first], opens=first == 1) and at - first < 2
        ):
            first -= 1
        while last + 1 < len(clauses) and _completes(clauses[last], clauses[last + 1]):
            if _length(clauses[first : last + 2]) > LONGEST_REMARK:
                break
            last += 1
        # In “不想离婚，只是希望…” the second half is the point.
        point = clauses[last] if has("but_this", clauses[last].text) else clause
        layer = clause.layer if point.layer is Layer.SITUATION else point.layer
        if layer and not _is_open(clauses[last]):
            lines.append(Line(layer, tuple(clauses[first : last + 1])))
            taken = last
    return [line for line in lines if 2 <= len(line.text) <= LONGEST_EVENT]


def _leads_into(before: Clause, clause: Clause, *, opens: bool) -> bool:
    if not _adjoin(before, clause) or before.layer is Layer.EMOTION or before.quoted or before.asks or before.feelings:
        return False
    if clause.layer is Layer.RESPONSE and len(clause.text) < _FRAGMENT and before.layer is Layer.SITUATION:
        return not opens  # 不敢接 says little without the call
    if clause.layer is Layer.RESPONSE and _carries_on(before, clause) and not opens:
        return True
    return _is_open(before) or (has("not_this", before.text) and has("but_this", clause.text))


def _completes(clause: Clause, after: Clause) -> bool:
    if not _adjoin(clause, after) or after.layer in (None, Layer.EMOTION):
        return False
    if _is_open(clause) or (has("not_this", clause.text) and has("but_this", after.text)):
        return True
    if has("wishes_to_say", clause.text) or (clause.layer is Layer.RESPONSE and _carries_on(clause, after)):
        return True
    same = after.layer is clause.layer and min(len(after.text), len(clause.text)) <= _FRAGMENT + 2
    return same or (after.whose is not Whose.OTHER and has("second_half", after.link + after.text))


def _carries_on(first: Clause, second: Clause) -> bool:
    """Both tell of one stretch of what the user did: 就去厨房洗碗，边洗边掉眼泪."""
    deeds = {first.layer, second.layer} <= {Layer.SITUATION, Layer.RESPONSE}
    own = first.whose is Whose.USER and second.whose is Whose.USER
    return deeds and own and not second.names_subject and not has("new_scene", second.text)


def beside_feeling(clause: Clause) -> Iterator[Line]:
    """What a clause says besides its feeling: 手都在抖 in 气得手都在抖, or what the fear is of."""
    if sensation := sensation_in(clause):
        yield Line(Layer.BODY, (replace(clause, text=sensation, link=""),))
        return
    last = clause.feelings[-1]
    own = next(feeling for feeling in clause.feelings if feeling.is_own)
    result = (
        None if has("names_its_cause", clause.text[last.end :]) else pattern("so_that").match(clause.text, last.end)
    )
    if result and has("response", result["result"]):
        yield Line(Layer.RESPONSE, (replace(clause, text=result["result"], link=""),))
    elif not result and _is_about_something(own, clause) and not _is_open(clause):
        told = clause.text[own.start :] if event_in(clause) else clause.text
        if Signal.TORN not in clause.signals and sum(feeling.is_own for feeling in clause.feelings) == 1:
            yield Line(Layer.MEANING, (replace(clause, text=told, link=""),))


def _is_about_something(feeling: Feeling, clause: Clause) -> bool:
    rest = clause.text[feeling.end :]
    takes_it = feeling.word in words("takes_clause") or rest.startswith("的是")
    return takes_it and not feeling.uncertain and has("about_something", rest)


def event_in(clause: Clause) -> Clause | None:
    """The clause if it tells an event, or the part before its feeling: 被老板骂了 in 被老板骂了很委屈."""
    if clause.layer is Layer.SITUATION:
        return clause
    if clause.layer is not Layer.EMOTION or clause.feelings[0].uncertain:
        return None
    own = next(feeling for feeling in clause.feelings if feeling.whose is Whose.USER)
    text = pattern("into_feeling").sub("", clause.text[: own.start])
    if len(text) < SHORTEST_EVENT or has("dangling", text) or has("no_event", text) or not has("whole_event", text):
        return None
    return replace(clause, text=text, layer=Layer.SITUATION, salience=0.8)


def events(clauses: Sequence[Clause]) -> list[Line]:
    """Situation lines: runs of adjacent clauses, cut where a sentence ends or a line grows long."""
    runs: list[list[Clause]] = [[]]
    for clause in clauses:
        event, run = event_in(clause), runs[-1]
        if run and event and _starts_anew(run, event):
            runs.append([])
        if event:
            runs[-1].append(event)
        if event is not clause:
            runs.append([])
    lines = []
    for run in (part for whole in runs for part in _scenes(whole)):
        while run and _is_open(run[-1]) and not _gives_reason(run[-1], clauses[-1]):
            run.pop()
        while run and run[0].quoted and not run[0].speaker:
            run.pop(0)  # speech without the one who spoke would read as the user's
        if run:
            lines.append(Line(Layer.SITUATION, tuple(run)))
    return lines


def _gives_reason(clause: Clause, last: Clause) -> bool:
    """A 因为 that ends the message explains what came before it, and waits for nothing."""
    return clause is last and has("because", clause.link) and not has("dangling", clause.text)


def _starts_anew(run: Sequence[Clause], clause: Clause) -> bool:
    if clause.span - run[-1].span > 1:
        return not (clause.speaker and run[-1].speaker)  # a pasted chat has headers between its lines
    if run[-1].quoted and not (clause.quoted or clause.speaker) and clause.sentence != run[-1].sentence:
        return True
    if clause.sentence == run[-1].sentence or clause.speaker or clause.quoted or _is_open(run[-1]):
        return False
    return _length([*run, clause]) > LONGEST_EVENT * 0.6 or has("episode", clause.text[:4])


def _scenes(run: list[Clause]) -> Iterator[list[Clause]]:
    """A long run in parts, each beginning where a new time or subject comes in."""
    start = 0
    while _length(run[start : start + LONGEST_EVENT // 2]) > LONGEST_EVENT and len(run) - start > 1:
        ends = range(start + 1, min(len(run), start + LONGEST_EVENT // 2))
        fitting = [at for at in ends if _length(run[start:at]) <= LONGEST_EVENT] or [start + 1]
        end = max(fitting, key=lambda at: _seam(run[at - 1], run[at]) + min(_length(run[start:at]), 30) / 15)
        yield run[start:end]
        start = end
    yield run[start:]


def _seam(before: Clause, after: Clause) -> float:
    if _is_open(before) or (after.quoted and after.speaker == before.speaker):
        return -3
    opens = has("new_scene", after.text) + (after.names_subject and after.text[0] not in "他她")
    return opens + (before.background and not after.background) - bool(after.link)


def whole_clause(quote: str, lines: Sequence[str]) -> str:
    """The quoted clause, if it states a feeling and holds nothing that was a line and is no longer among `lines`."""
    clauses = read(cut([Message(role="user", text=quote)]), State(), baseline_ontology()).clauses
    own = [feeling for clause in clauses for feeling in clause.feelings if feeling.is_own]
    pieces = [feeling.word for feeling in own] + [line.text for line in (*remarks(clauses), *events(clauses))]
    text = pattern("answering").sub("", core(simplified(quote)))
    held = own and all(any(piece in line for line in lines) for piece in pieces)
    if not held or len(text) > LONGEST_REMARK or has("dangling", text) or has("corrects_us", text):
        return ""
    return "" if text in (feeling.word for feeling in own) else text
