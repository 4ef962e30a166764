"""Talk to the guide in wordings that no list holds: complaints, rebuttals, jokes, goodbyes and filler."""

from collections.abc import Sequence

from rapidfuzz.distance import LCSseq

from agents.hearing.remarks import LONGEST_REMARK, REMARKS, Clause, Remarks
from agents.lexicon import words
from agents.reading.learned import model
from agents.spans import unquoted

_LONGEST_TALK = 16
# The most chance that the model may give to a clause being story, without and with another sign of talk.
_STORY_ALONE, _STORY_BACKED = 0.15, 0.45
_SHORTEST_REBUTTAL = 2
_REPEATED = 0.8


def add_talk(remarks: Remarks, clauses: Sequence[Clause], last_reply: str, said: str) -> None:
    """`said` is what the user wrote before this message."""
    before: Clause | None = None
    in_speech = False
    for clause in clauses:
        opening = all(each.number in remarks.asides for each in clauses if each.number < clause.number)
        if before and before.number not in remarks.asides:
            addresses = "你" in clause.text and (in_speech or REMARKS["tells_of_speech"].search(before.text))
            in_speech = bool(addresses or REMARKS["introduces_speech"].search(before.text[-LONGEST_REMARK:]))
        if not in_speech and clause.number not in remarks.asides:
            if last_reply and (kind := _by_reply(clause.text, remarks, last_reply, said, opening=opening)):
                remarks.kinds.add(kind)
                if kind != "answered" or _repeats(REMARKS["said_before"].sub("", clause.text), said):
                    remarks.asides.add(clause.number)
            elif kind := _by_model(clause.text, remarks, last_reply, said, opening=opening):
                remarks.kinds.add(kind)
                remarks.asides.add(clause.number)
                if kind == "joke" and before and not opening:  # it was this message that joked
                    remarks.kinds.remove(kind)
                    remarks.asides.add(before.number)
        before = clause


def _repeats(text: str, said: str) -> bool:
    text = REMARKS["around_choice"].sub("", text)
    return any(LCSseq.similarity(text, each) >= _REPEATED * len(text) for each in said.split("，"))


def _by_reply(text: str, remarks: Remarks, last_reply: str, said: str, *, opening: bool) -> str:
    """“我不是要她陪我” rebuts if it answers something of ours; unprompted, it is the user's own distinction."""
    if opening and REMARKS["said_before"].match(text):
        return "answered"
    if REMARKS["beside_the_point"].match(text):
        return "rebuttal"
    denial = REMARKS["disowns"].match(text)
    if not denial or not opening or not _SHORTEST_REBUTTAL <= len(text) - denial.end() <= LONGEST_REMARK:
        return ""
    ours = set(unquoted(last_reply)) - set(said)
    echoed = ours.intersection(REMARKS["common_character"].sub("", text[denial.end() :]))
    return "rebuttal" if remarks.kinds & {"no", "wrong", "complaint", "rebuttal"} or len(echoed) > 1 else ""


def _by_model(text: str, remarks: Remarks, last_reply: str, said: str, *, opening: bool) -> str:
    if not 1 < len(text) <= _LONGEST_TALK or REMARKS["never_talk"].search(text):
        return ""
    if REMARKS["around_choice"].sub("", text) in words("terse"):  # 有点酸吧 is short, but it is a feeling
        return ""
    chances = model("talk").judge(text)
    story = chances.pop("story")
    kind = max(chances, key=chances.__getitem__)
    if not last_reply and kind not in ("aside", "listen", "joke"):
        return ""
    if kind in ("rebuttal", "slip", "answered", "complaint") and not opening and "你" not in text:
        story *= 3  # objections come first
    backed = last_reply and opening and ("你" in text or remarks.kinds - {"filler", "yes", "okay"})
    if story > (_STORY_BACKED if backed else _STORY_ALONE) or ("你" in text and text in said):
        return ""
    return "" if kind == "rebuttal" and REMARKS["sets_fact_right"].match(text) else kind
