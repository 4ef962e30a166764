"""Heavy news and good news. A plain word settles it; short of one, the learned model has to be sure enough."""

from collections.abc import Iterator, Sequence

from agents.lexicon import has, pattern
from agents.reading.learned import grams, model
from agents.reading.types import Clause, Cue, Stance, Whose
from agents.spans import unquoted
from agents.text import fold
from agents.vocabulary import Signal

_PASSAGE = 3  # clauses
_LONGEST_NEWS = 8  # in a longer message, some passage would pass by chance
# The chance that the model must give, without and with a word that points the same way.
_HEAVY_ALONE, _HEAVY_HINTED = 0.93, 0.55
_GLAD_ALONE, _GLAD_HINTED = 0.75, 0.2


def tone_cues(clauses: Sequence[Clause], typed: dict[int, str]) -> Iterator[Cue]:
    """`typed` holds each span's folded text, whose 啦 and 哈哈 carry tone."""
    told = [clause for clause in clauses if clause.text]
    texts = [typed[clause.span] for clause in told]
    if heavy := _named_heavy(told) or _implied_heavy(told, texts):
        yield heavy
    elif good := _good_news(told, texts):
        yield Cue(Signal.PLEASANT, (good,), "", "", good.text)


def _named_heavy(clauses: Sequence[Clause]) -> Cue | None:
    for clause in clauses:
        text = clause.link + unquoted(clause.text)
        if (found := pattern("heavy").search(text)) and not has("not_so", text[: found.start()]):
            return Cue(Signal.HEAVY_NEWS, (clause,), found.group(), clause.text)
    return None


def _implied_heavy(clauses: Sequence[Clause], texts: Sequence[str]) -> Cue | None:
    tone, short = model("tone"), len(clauses) <= _PASSAGE
    for at, text in enumerate(texts):
        hint = pattern("heavy_hint").search(text)
        if not (hint or short) or has("not_so", text[: hint.start() if hint else None]):
            continue
        around = texts[max(0, at - _PASSAGE + 1) : at + _PASSAGE]
        if has("only_left", "，".join(around)):
            continue
        if tone.judge(*around)["heavy"] >= (_HEAVY_HINTED if hint and len(clauses) <= _LONGEST_NEWS else _HEAVY_ALONE):
            return Cue(Signal.HEAVY_NEWS, (clauses[at],), hint.group() if hint else "", clauses[at].text)
    return None


def _good_news(clauses: Sequence[Clause], texts: Sequence[str]) -> Clause | None:
    """The clause that tells it, if nothing in the message spoils it."""
    felt = (each for clause in clauses for each in clause.feelings if each.whose is Whose.USER)
    if any(each.pleasant is (each.stance is not Stance.STATED) for each in felt):
        return None
    news = [clause for clause in clauses if clause.layer and not clause.asks]
    if not news or len(clauses) > _LONGEST_NEWS or has("spoils_news", "，".join(texts)):
        return None
    tone = model("tone")
    named = next((clause for clause in news if has("good_news", fold(clause.text))), None)
    if tone.judge(*texts)["glad"] < (_GLAD_HINTED if named else _GLAD_ALONE):
        return None
    return named or max(news, key=lambda clause: tone.tally(grams(clause.text))[tone.labels.index("glad")])
