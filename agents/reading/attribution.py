"""Whose feeling a word names."""

from agents.lexicon import has, is_all, pattern, words
from agents.reading.mentions import Mention
from agents.reading.people import USER, Person, follows
from agents.reading.voices import Passage

SOMEONE = "对方"
_LONGEST_DEED = 2  # between a subject and their feeling: 他听了很生气


def experiencer(mention: Mention, passage: Passage, other_felt_before: bool) -> str:
    """`USER`, or the other person's name."""
    text = passage.bare
    before, after = text[: mention.start], text[mention.end :]
    other = passage.subject if passage.about_other else SOMEONE
    if passage.quoted or has("told_to_user", before) or (passage.about_other and has("speech_follows", before)):
        return other
    if has("discerned", before) or (passage.next and has("said_so", passage.next.bare)):
        return other
    if has("their_words", before) and (passage.about_other or not has("own_words", before)):
        return other
    if mention.word in words("evaluative") and not has("reported", before):
        return USER
    if mention.word[0] in words("causing"):
        caused = text[mention.start + 1 :]
        if has("takes_user", caused):
            return USER
        if found := pattern("takes_other").match(caused):
            return found["who"]
    if found := pattern("named_after").match(after):  # 紧张的是我妈, but not 气的是他不道歉
        return USER if has("user", before) else found["who"]
    earlier = [person for person in passage.people if person.end <= mention.start]
    for person in reversed(earlier):
        if named := _claims(person, mention, passage, is_first=person is earlier[0]):
            return named
    if has("aimed_at_user", after) or (passage.about_other and has("continues_other", before)):
        return other
    if has("for_user", before):
        return other
    if stranger := pattern("stranger").search(passage.text, 0, mention.start):
        return stranger["who"]
    if earlier or not passage.about_other or passage.named_subject:
        return USER
    return other if _goes_on_about_other(before, after, passage, other_felt_before) else USER


def _claims(person: Person, mention: Mention, passage: Passage, *, is_first: bool) -> str:
    """Who feels it, going by this person's place in the clause; "" if they only figure in it."""
    text = passage.bare
    gap = text[person.end : mention.start]
    adjacent = is_all("modifiers_or_not", gap)
    if has("makes_one", gap):
        return USER
    if follows("causative", person, text) and (adjacent or person.is_user or has("makes_feel", gap)):
        return person.name
    if follows("preposition", person, text):
        if has("sets_off_user", text[person.start - 1 :]):  # 给我气坏了
            return USER
        together = person.is_user and has("together", text[person.start - 1 : mention.start])
        return USER if together else SOMEONE if person.is_user and is_first and adjacent else ""
    if gap.startswith("的") and not is_all("owns_feeling", gap):
        return ""
    if person.is_user and not is_first and has("in_a_reason", text[: person.start]) and has("reason_ends", gap):
        return ""  # 爸爸因为我辞职的事很生气
    if person.is_user:
        is_object = not is_first and not adjacent and follows("transitive", person, text)
        return "" if is_object else USER
    if follows("perception", person, text):
        seen = (has("seen_feeling", text[: mention.start]) and adjacent) or has("fares", gap)
        return person.name if seen else ""
    if follows("transitive", person, text) and not follows("opinion", person, text):
        return ""
    if adjacent or has("reported", gap):
        return person.name
    deed = pattern("trailing_modifiers").sub("", gap)
    turns_to_teller = has("subjective", gap) and len(deed) > _LONGEST_DEED and not has("moves_other", deed)
    return USER if turns_to_teller or has("leaves_teller", gap) else person.name


def _goes_on_about_other(before: str, after: str, passage: Passage, other_felt_before: bool) -> bool:
    """A feeling with no subject, after a clause about someone else. People mostly drop 我, so it takes a sign."""
    previous = passage.before
    assert previous  # the subject was carried over from it
    if has("makes_one", before) or has("teller_reacts", before) or has("denial_undone", after):
        return False
    if has("guessed", before) or any(each and has("portrays", each.bare) for each in (previous, previous.before)):
        return True
    if has("subjective", before) or has("exclaims", after):
        return other_felt_before and not has("exclaims_before", before)
    if other_felt_before:
        return True
    if has("acts_on_user", after) or (has("tells_own_state", previous.bare) and has("adds_to_it", before)):
        return True
    if any(person.is_user for person in previous.people) and not has("learns", previous.bare):
        return False
    # Had the feeling been the user's, 我 would hardly come in only afterwards.
    then_user = passage.next is not None and any(person.is_user for person in passage.next.people)
    named = previous.before if previous.before and not previous.people else previous
    moved = has("moves_other", previous.bare) or (named.about_other and has("moves_other", named.bare))
    return then_user or moved or has("acts_out", after) or has("goes_about", before)
