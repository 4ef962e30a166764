"""The first pass over a turn: each span as a clause, with who is speaking in it and whom it is about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from agents.lexicon import has, is_all, pattern
from agents.reading.cleaning import simplified, trimmed
from agents.reading.people import USER, Person, people_in, subject_of
from agents.spans import Span, unquoted

_LONGEST_CHAT_LINE = 12  # spans


@dataclass(slots=True)
class Passage:
    """A clause while it is being read."""

    span: Span
    link: str
    text: str
    bare: str  # `text` in lower case, with quotations blanked out
    sentence: int
    people: list[Person] = field(default_factory=list)
    named_subject: Person | None = None
    subject: str = ""  # named here or carried over
    speaker: str = ""  # whose line it is, in a pasted chat
    named_in: int = 0  # the span that names the speaker
    quoted: bool = False
    supposed: bool = False  # under an “if” earlier in its sentence
    answer: str = ""  # the clause after its question mark: 失望？不至于
    before: "Passage | None" = None  # its neighbours in the same sentence
    next: "Passage | None" = None

    @property
    def about_other(self) -> bool:
        return self.subject not in ("", USER)


def passages(spans: Sequence[Span]) -> list[Passage]:
    found: list[Passage] = []
    sentence, open_quote = 0, False
    for span, (speaker, text) in zip(spans, _speakers(spans), strict=True):
        link, core = trimmed(text)
        bare = unquoted(core).lower()
        passage = Passage(span, link, core, bare if len(bare) == len(core) else unquoted(core), sentence)
        passage.people = people_in(passage.bare)
        passage.named_subject = subject_of(passage.bare, passage.people)
        passage.speaker = speaker
        if speaker:
            near = reversed(spans[max(0, len(found) - _LONGEST_CHAT_LINE) : len(found) + 1])
            passage.named_in = next((each.number for each in near if simplified(each.text).startswith(speaker)), 0)
        if found and found[-1].sentence == sentence:
            passage.before, found[-1].next = found[-1], passage
        elif found and has("question_mark", found[-1].span.after):
            found[-1].answer = passage.bare
        marks = unquoted(text) if has("quote_mark", text) else ""
        opens, closes = has("opens_quote", marks), has("closes_quote", marks)
        passage.quoted = speaker not in ("", USER) or (open_quote and bool(core)) or opens or _is_reported(passage)
        open_quote = (open_quote or opens) and not closes and "\n" not in span.after
        _carry(passage)
        found.append(passage)
        sentence += has("sentence_end", span.after)
    return found


def _carry(passage: Passage) -> None:
    before = passage.before
    if passage.speaker:
        passage.subject = passage.speaker
    elif passage.quoted and before:
        passage.subject = before.subject
    elif passage.named_subject:
        passage.subject = passage.named_subject.name
    elif before:
        passage.subject = before.subject
    if before and not has("contrast", passage.link) and not has("back_to_fact", passage.bare):
        passage.supposed = before.supposed or has("supposes", before.bare)


def _is_reported(passage: Passage) -> bool:
    """It follows “她说”, or goes on with a speech that addresses the user as 你."""
    before = passage.before
    if not before or not before.about_other:
        return False
    if before.span.text.endswith(("：", ":")):
        return True
    if has("speech_follows", before.bare) and not passage.link and has("speech_goes_on", passage.bare):
        return True
    if has("reports", before.bare) and not has("speechless", before.bare):
        return before.named_subject is not None or not before.people or before.people[0].is_user
    return "你" in passage.bare and (before.quoted or has("reported", before.bare) or passage.bare.startswith("你"))


def pasted_lines(spans: Sequence[Span]) -> set[int]:
    """The numbers of the spans that someone said in a pasted chat."""
    return {span.number for span, (speaker, _) in zip(spans, _speakers(spans), strict=True) if speaker}


def _speakers(spans: Sequence[Span]) -> Iterator[tuple[str, str]]:
    """Each span's speaker, if it is in a pasted chat, and its text without the label."""
    lines: list[list[str]] = []
    for at, span in enumerate(spans):
        if not at or "\n" in spans[at - 1].after or _labels_person(span.text):
            lines.append([])
        lines[-1].append(simplified(span.text))
    labels = [pattern("speaker").match(line[0]) for line in lines]
    headers = [len(line) <= 3 and has("stamp", line[-1]) and len("".join(line)) < 36 for line in lines]
    pasted = sum(map(bool, labels)) + sum(headers) >= 2
    heading = ""
    for line, label, header in zip(lines, labels, headers, strict=True):
        if pasted and header:
            heading = pattern("stamp").sub("", line[0]).strip(" [") or "对方"
            yield from (("", "") for _ in line)
        elif label and (pasted or is_all("person", label["name"])) and not has("reports", label["name"]):
            yield label["name"], line[0][label.end() :]
            yield from ((label["name"], text) for text in line[1:])
        else:
            yield from ((heading, text) for text in line)
            heading = ""


def _labels_person(text: str) -> bool:
    label = pattern("speaker").match(text)
    return label is not None and is_all("person", simplified(label["name"]))
