"""Moves for the user's own feelings: telling them apart, offering words and, rarely, a guess."""

from collections.abc import Iterator
from dataclasses import replace

from agents import fixtures
from agents.local.guide.phrasebook import phrasebook
from agents.local.guide.plan import Plan, plan
from agents.local.guide.slots import spoken
from agents.local.guide.turn import Turn
from agents.notes import Constraint
from agents.reading import Feeling
from agents.state import Option
from agents.text import fold
from agents.validators import check_label
from agents.vocabulary import Layer, MoveKind, Preference

WORDS_OFFERED = 4
LAST_TURN_TO_GUESS = 8
BARE_FEELING = 20  # a longer message may name its own cause, which the opening event then is not


def several_feelings(turn: Turn) -> Iterator[Plan]:
    named = [feeling for feeling in turn.feelings if not feeling.vague]
    if any(feeling.uncertain for feeling in turn.feelings):
        yield plan("feeling_uncertain")
        return
    pleasant = [feeling.word for feeling in named if feeling.pleasant]
    others = [feeling.word for feeling in turn.feelings if not feeling.pleasant]
    if turn.memory.glad and not pleasant:
        pleasant = list(turn.earlier_feelings[:1])
    if pleasant and others:
        yield plan("mixed_feelings", first=spoken(pleasant[-1]), second=spoken(others[-1]))
    elif len({feeling.code for feeling in named}) > 1 and not pleasant:
        yield plan("two_feelings", first=spoken(named[-2].word), second=spoken(named[-1].word))


def feeling_plans(turn: Turn, feeling: Feeling) -> Iterator[Plan]:
    """From the most particular thing that can be said about it to the least."""
    scripts = phrasebook().scripts
    entry = turn.view.bundle.ontology.entries.get(feeling.code or "")
    names = [entry.id, entry.parent] if entry else []
    if feeling.at_self:
        names.insert(0, "feeling_at_self")
    if not feeling.pleasant and not turn.is_new(names[0] if names else ""):
        names = ["feeling_again"]
    elif turn.earlier_feelings and not feeling.pleasant and feeling.word not in turn.earlier_feelings:
        names.insert(1, "feeling_shift")
    slots = {"feeling": spoken(feeling.word), "word": feeling.word}
    asks = () if turn.knows(Layer.SITUATION) else ("event",)
    follows_story = not asks and turn.earlier_lines and not turn.earlier_feelings and len(turn.text) <= BARE_FEELING
    for name in (*names, "emotion.pleasant" if feeling.pleasant else "feeling"):
        if name in scripts and turn.is_new(name):
            script = scripts[name].but(asks=asks) if asks else scripts[name]
            yield Plan(script, slots, anchor="feeling_anchor" if follows_story else "", eager=bool(asks))


def word_offer(turn: Turn, opening: Plan, vague_word: str = "") -> Iterator[Plan]:
    if turn.state.listening or turn.is_heavy or "words" in (*turn.memory.questions, *turn.state.closed_questions):
        return
    data = fixtures.load("guide/words.yaml")
    general = (words for key, words in data["chips"].items() if key in vague_word)
    words = turn.theme.words if turn.theme else next(general) if vague_word or not turn.lines else data["after_a_story"]
    mentioned = _mentioned_codes(turn)
    usable = [
        word
        for word in words
        if mentioned.isdisjoint(_codes(turn, word))
        and turn.is_sayable(word)
        and not check_label(word, turn.view.grounds)
    ]
    if len(usable) > 1:
        yield replace(opening, words=tuple(Option(text=word, layer=Layer.EMOTION) for word in usable[:WORDS_OFFERED]))


def may_guess(turn: Turn, word: str) -> bool:
    """Once at most, early, and only a feeling that has not come up in any way: denied, negated or someone else's."""
    state = turn.state
    if (
        not word
        or not turn.may_ask
        or state.turn > LAST_TURN_TO_GUESS
        or state.corrections
        or turn.knows(Layer.EMOTION)
    ):
        return False
    if Preference.NO_GUESSES in turn.preferences or Constraint.NO_GUESS in turn.constraints or turn.is_brief:
        return False
    if "guess" in state.closed_questions or any(reply.move is MoveKind.GUESS for reply in turn.replies):
        return False
    entries = turn.view.bundle.ontology.entries
    groups = {entries[code].parent for code in _mentioned_codes(turn)}
    return not any(entries[code].parent in groups for code in _codes(turn, word))


def _codes(turn: Turn, word: str) -> set[str]:
    return {entry.id for entry in turn.view.bundle.ontology.by_word.get(word, ()) if entry.layer is Layer.EMOTION}


def _mentioned_codes(turn: Turn) -> set[str]:
    told = fold("，".join(turn.state.texts_of("user")[-LAST_TURN_TO_GUESS - 1 :]))
    return {code for _, word in turn.view.bundle.ontology.mentions(told) for code in _codes(turn, word)}
