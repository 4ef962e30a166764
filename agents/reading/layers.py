"""Which part of the record a clause belongs to, and how much it tells."""

from collections.abc import Mapping, Sequence

from agents.lexicon import has, is_all
from agents.ontology import Ontology
from agents.reading.people import USER
from agents.reading.types import Feeling, Whose
from agents.reading.voices import Passage
from agents.vocabulary import Layer

_WEIGHTS = {Layer.EMOTION: 2.4, Layer.NEED: 2.2, Layer.MEANING: 2.0, Layer.RESPONSE: 1.6, Layer.BODY: 1.6}
_SAID_OF_ONESELF = (Layer.NEED, Layer.MEANING, Layer.BODY, Layer.RESPONSE)
LIKELY = 0.6
_SURE = 0.75  # the model overrules the patterns
_CERTAIN = 0.9
_UNLIKELY = 0.06
_TELLING_LENGTH = 8
_TELLING_PHRASE = 4  # shorter words of the ontology, such as 跑步, also occur in plain events


def asks(passage: Passage) -> bool:
    return not passage.quoted and (has("question_mark", passage.span.after) or has("asks", passage.bare))


def whose(passage: Passage, feelings: Sequence[Feeling]) -> Whose:
    if passage.quoted:
        return Whose.OTHER
    if passage.named_subject:
        return Whose.USER if passage.named_subject.is_user else Whose.OTHER
    if feelings:
        return feelings[0].whose
    if passage.about_other and (has("continues_other", passage.bare) or not _tells_of_self(passage)):
        return Whose.OTHER
    return Whose.USER if passage.subject == USER or _tells_of_self(passage) else Whose.NOBODY


def _tells_of_self(passage: Passage) -> bool:
    """With no subject, a thought, a wish or a sensation is the teller's, unless the other's state is being told."""
    before = passage.before
    if before and before.about_other and has("others_state", before.bare) and not has("teller_thinks", passage.bare):
        return False
    return has("inward", passage.bare)


def narrates(chances: Mapping[str, float]) -> float:
    return chances["background"] + chances["event"] + chances["sting"]


def layer_of(
    passage: Passage, owner: Whose, feelings: Sequence[Feeling], ontology: Ontology, chances: Mapping[str, float]
) -> Layer | None:
    """By the patterns, unless the learned model is sure that they are wrong."""
    layer = _by_pattern(passage, owner, feelings, ontology)
    if layer in (None, Layer.EMOTION) or passage.quoted or passage.speaker or has("regret", passage.bare):
        return layer
    if passage.before and has("wishes_to_say", passage.before.bare):
        return layer
    if layer is Layer.SITUATION:
        possible = (Layer.MEANING,) if owner is Whose.OTHER else _SAID_OF_ONESELF
        sure = _CERTAIN if owner is Whose.OTHER else _SURE
        if len(passage.bare) < _TELLING_PHRASE or has("retells", passage.bare):
            return layer
        return next((each for each in possible if chances[each] > sure), layer)
    return Layer.SITUATION if chances[str(layer)] < _UNLIKELY and narrates(chances) > _SURE else layer


def _by_pattern(passage: Passage, owner: Whose, feelings: Sequence[Feeling], ontology: Ontology) -> Layer | None:
    text = passage.bare
    if any(feeling.is_own for feeling in feelings):
        return Layer.EMOTION
    if passage.quoted or passage.speaker or (passage.about_other and has("said_to_user", text)):
        return Layer.SITUATION if text else None
    if text and any(each and has("would_say", each.bare) for each in (passage.before, passage)):
        return Layer.RESPONSE
    if text and passage.before and has("wishes_to_say", passage.before.bare):
        return Layer.NEED
    if is_all("chat", passage.text) or (has("to_guide", text) and not passage.about_other):
        return None
    if has("rhetorical", text):
        return Layer.MEANING
    if (has("asks", text) and not (passage.people and has("reported", text))) or has("wonders_aloud", text):
        return None
    if feelings and all(feeling.whose is Whose.USER for feeling in feelings) and owner is Whose.USER:
        return _unfelt(passage, feelings)
    if owner is Whose.OTHER:
        return Layer.MEANING if has("reading_of_other", text) and not has("reported", text) else Layer.SITUATION
    if has("regret", text) or has("at_a_loss", text):
        return Layer.MEANING
    if has("other_reacts", text):
        return Layer.SITUATION
    phrases = (word for _, word in ontology.mentions(text) if len(word) >= _TELLING_PHRASE)
    listed = {entry.layer for word in phrases for entry in ontology.by_word[word]}
    if Layer.NEED in listed and not has("wanting", text):
        listed.remove(Layer.NEED)
    for layer in _SAID_OF_ONESELF:
        if layer in listed or has(layer, text):
            return layer
    distinguishes = passage.before and has("not_that", passage.before.bare) and has("but_this", text)
    return Layer.MEANING if distinguishes or has("self_blame", text) else Layer.SITUATION


def _unfelt(passage: Passage, feelings: Sequence[Feeling]) -> Layer | None:
    """A clause about a feeling that the user denies, imagines or no longer has."""
    if has("need", passage.bare):
        return Layer.NEED
    if has("pretends", passage.bare):
        return Layer.RESPONSE
    if has("cannot_feel", passage.bare):
        return Layer.MEANING
    return Layer.SITUATION if feelings[0].start > _TELLING_LENGTH and not passage.supposed else None


def salience(passage: Passage, layer: Layer | None, chances: Mapping[str, float]) -> float:
    """A hurtful line, a verdict on oneself or a detail that stings outweighs the events around it."""
    if layer is None:
        return 0
    text = passage.bare
    score = _WEIGHTS.get(layer, 0.5)
    if layer is Layer.SITUATION:
        score += 0.2 * has("happened", text) + 0.3 * has("trouble", text) + 0.1 * min(2, len(passage.people))
        score += (
            1.2 * chances["sting"] + 0.8 * chances["meaning"] + 0.2 * chances["event"] - 0.3 * chances["background"]
        )
        score += 0.6 * (passage.quoted or has("said_to_user", text) or has("stings", text))
        score += 0.8 * bool(passage.quoted and passage.before and has("stings", passage.before.bare))
    elif layer is Layer.MEANING:
        score += 0.5 * (chances["meaning"] + chances["sting"] - 0.5) + 0.4 * (
            has("self_blame", text) or has("regret", text)
        )
        score -= 0.8 * has("concedes", text)
    elif layer is Layer.RESPONSE:
        score += 0.5 * (chances["response"] + chances["sting"] - 1)
    if layer is not Layer.EMOTION:
        score *= min(1, (len(text) + 2) / _TELLING_LENGTH)
    return round(score * (0.5 if has("dangling", text) else 1), 2)
