"""What the guide knows when it chooses a reply, and what it may do."""

import re
from functools import cached_property
from itertools import pairwise
from zlib import crc32

from agents.lexicon import has
from agents.local.guide.phrasebook import PATTERNS, Script, asks_something, phrasebook
from agents.local.guide.scenes import Scene, scenes
from agents.local.guide.searching import Searchable
from agents.local.memory import GuideMemory
from agents.notes import Constraint, Mood
from agents.reading import Clause, Feeling
from agents.state import Basis, Item, Message
from agents.text import fold
from agents.view import View
from agents.vocabulary import Layer, MoveKind, Preference, Signal

LONGEST_QUOTE = 24
RECENT_LINES = 24
LONGEST_CORRECTION = 60
REPLIES_BETWEEN_LIMITS = 4
THEME_READ = 60
SCENE_CLAUSES_READ = 24  # a long story has said what it is about by then
TOPIC_READ = 600
STEPS_READ = 200
RECENT_MESSAGES = 6
SPANS_OF_A_REBUTTAL = 2
DONT_KNOWS_BEFORE_QUIET = 2
LINES_OF_A_STORY = 4


class Turn:
    def __init__(self, view: View) -> None:
        self.view, self.state, self.hearing, self.reading = view, view.state, view.hearing, view.reading
        self.cues = self.reading.cues
        self.constraints = view.notes.constraints
        # A preference is followed from the moment it is voiced; accepting it only makes it last.
        self.preferences = {*self.state.preferences, *self.state.offered_preferences}
        self.replies: list[Message] = [message for message in self.state.messages if message.role == "assistant"]
        self.said = "\n".join(reply.text for reply in self.replies)
        self.seed = crc32(f"{self.state.messages[0].text}{self.state.turn}".encode(errors="replace"))
        subjects = self.state.closed_subjects
        self.banned = (
            *(fold(rejection.text) for rejection in self.state.do_not_restate),
            *(subject.removeprefix("我").removeprefix("的") or subject for subject in subjects),
        )

    @cached_property
    def memory(self) -> GuideMemory:
        memory, topic = self.state.guide, self.state.active_topic
        topic_id = topic.id if topic else None
        if memory.topic_id in (topic_id, None):
            return memory.but(topic_id=topic_id)
        return memory.but(
            topic_id=topic_id, scripts=memory.scripts[-1:], questions=(), dont_knows=0, theme="", scenes=(), glad=False
        )

    def is_new(self, script: str) -> bool:
        return script not in self.memory.scripts

    def is_sayable(self, text: str) -> bool:
        folded = fold(text) if self.banned else ""
        return not any(word in folded for word in self.banned)

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        """This turn's story, without what belongs to a topic that is set aside or closed."""
        aside = self._set_aside | self.hearing.asides | self.rebuttals
        return tuple(
            clause
            for clause in self.reading.clauses
            if clause.text and clause.span not in aside and self.is_sayable(clause.text)
        )

    @cached_property
    def rebuttals(self) -> set[int]:
        """The spans that object to the last reply, often by throwing back a word that only the guide had used."""
        if not self.replies:
            return set()
        told = fold("".join(self.state.texts_of("user")[-RECENT_MESSAGES - 1 : -1]))

        def echoes(text: str) -> bool:
            pairs = (text[at : at + 2] for at in range(len(text) - 1))
            words = (pair for pair in pairs if not PATTERNS["function_word"].search(pair))
            return any(word in self.replies[-1].text and word not in told for word in words)

        return {
            number
            for number, text in enumerate(self.typed[:SPANS_OF_A_REBUTTAL], 1)
            if PATTERNS["protests"].fullmatch(text) or (PATTERNS["pushes_back"].search(text) and echoes(text))
        }

    @cached_property
    def _set_aside(self) -> set[int]:
        topics = self.reading.topics
        return {clause.span for matter in topics[1:] if topics[0].clauses for clause in matter.clauses}

    @cached_property
    def text(self) -> str:
        return "，".join(clause.link + clause.text for clause in self.clauses)

    @cached_property
    def searchable(self) -> Searchable:
        return Searchable(self.clauses)

    @cached_property
    def scenes(self) -> tuple[Scene, ...]:
        """The scenes that this topic has reached, in the order in which it reached them."""
        opening = Searchable(self.clauses[:SCENE_CLAUSES_READ])
        reached = (
            name
            for name, scene in scenes().items()
            if opening.find(scene.opening) and (not scene.needs or scene.needs.search(self.topic_text))
        )
        return tuple(scenes()[name] for name in dict.fromkeys((*self.memory.scenes, *reached)) if name in scenes())

    @cached_property
    def scenes_in_tone(self) -> tuple[Scene, ...]:
        """Those that may speak now. One about a grave illness falls silent after a death."""
        tone = "heavy" if self.is_heavy else "glad" if self.is_glad else "plain"
        return tuple(
            each for each in self.scenes if each.opening.tone == tone and each.opening.after_death == self.is_bereaved
        )

    @cached_property
    def typed(self) -> tuple[str, ...]:
        """Every span of this turn, folded but otherwise as typed."""
        return tuple(fold(span.text) for span in self.view.spans)

    @cached_property
    def steps(self) -> tuple[tuple[Script, re.Match[str]], ...]:
        """The sentences of this turn that take the story a step further, with the scripts that answer them."""
        speaks = PATTERNS["own_voice"].match(self.text) is not None
        told = (clause for clause in self.clauses if speaks or not clause.quoted)
        own = "，".join(self.typed[clause.span - 1] for clause in told)[-STEPS_READ:]
        own = PATTERNS["particle"].sub("", own)
        found = ((script, script.when and script.when.search(own)) for script in phrasebook().files["thread"])
        return tuple((script, match) for script, match in found if match and not script.is_stopped_by(own))

    @cached_property
    def settled(self) -> tuple[str, ...]:
        """The questions not to ask on this topic: those asked before, and those the user answered unasked."""
        moot = (key for key, ask in phrasebook().questions.items() if ask.moot and ask.moot.search(self.text))
        taken = (key for script, _ in self.steps for key in script.settles)
        return tuple(dict.fromkeys((*self.memory.questions, *taken, *moot)))

    @cached_property
    def feelings(self) -> tuple[Feeling, ...]:
        own = [each for each in self.reading.own_feelings if each.span not in self._set_aside | self.rebuttals]
        # One pleasant word in a long story is seldom what the story is about.
        passing = Signal.LONG_MESSAGE in self.cues and sum(each.pleasant for each in own) == 1
        return tuple(each for each in own if self.is_sayable(each.word) and not (passing and each.pleasant))

    @cached_property
    def focus(self) -> Clause | None:
        """The clause most worth answering: telling, quotable and late."""
        told = [clause for clause in self.clauses if clause.salience > 0]
        if not told and self.earlier_lines:  # a fragment that makes sense only as part of the story so far
            told = [clause for clause in self.clauses if not clause.asks and PATTERNS["fragment"].search(clause.text)]
        return max(
            told,
            key=lambda clause: (
                bool(self.quote(clause.text)),
                clause.salience + min(len(clause.text), 8) / 8 + clause.span / len(self.reading.clauses),
            ),
            default=None,
        )

    def quote(self, text: str, longest: int = LONGEST_QUOTE) -> str:
        """The text, if it can stand between quotation marks, with its Latin letters as they were typed."""
        text = PATTERNS["scaffold"].sub("", text)
        fits = 2 <= len(text) <= longest and not PATTERNS["unquotable"].search(text)
        if not (fits and self.memory.quotes and self.is_sayable(text)) or self._contradicts(text):
            return ""
        if text != text.upper():
            for span, folded in zip(self.view.spans, self.typed, strict=True):
                if (at := folded.find(text)) >= 0:
                    return "".join(a if a.isascii() else b for a, b in zip(span.text[at:], text, strict=False))
        return text

    def _contradicts(self, text: str) -> bool:
        """“不是X”, after the user had said X. Quoting it would bring back the very word that they took out."""
        denied = (match["denied"] for match in PATTERNS["denies"].finditer(text))
        return text not in self._said_before and any(word in self._said_before for word in denied)

    @cached_property
    def _said_before(self) -> str:
        return fold("".join(self.state.texts_of("user")[-2:-1]))

    @cached_property
    def settled_lines(self) -> tuple[Item, ...]:
        """The earlier lines that are safe to bring up: the user's next message did not seem to put them right."""
        told = [message for message in self.state.messages if message.role == "user"][-RECENT_LINES:]
        doubted = tuple(
            message.id
            for message, following in pairwise(told)
            if len(following.text) <= LONGEST_CORRECTION
            and PATTERNS["may_correct"].search(fold("，".join(following.text.split())))
        )
        return tuple(line for line in self.earlier_lines if not line.evidence_ids[0].startswith(doubted))

    @cached_property
    def lines(self) -> tuple[Item, ...]:
        return self.state.open_items

    @cached_property
    def earlier_lines(self) -> tuple[Item, ...]:
        """The latest lines of this topic that the user said before this turn."""
        cited = {span.evidence_id for span in self.view.spans}
        return tuple(
            line
            for line in self.lines[-RECENT_LINES:]
            if line.basis is not Basis.INFERRED and cited.isdisjoint(line.evidence_ids) and self.is_sayable(line.text)
        )

    def earlier(self, *layers: Layer) -> list[str]:
        """Quotable clauses of the earlier lines in these layers, oldest first."""
        parts = (part for line in self.settled_lines if line.layer in layers for part in line.text.split("，"))
        return [
            part for part in parts if len(part) > 4 and self.quote(part) and not PATTERNS["not_an_event"].search(part)
        ]

    def knows(self, layer: Layer) -> bool:
        return any(line.layer is layer for line in self.lines)

    @cached_property
    def earlier_feelings(self) -> tuple[str, ...]:
        words = self.view.bundle.ontology.by_word
        return tuple(line.text for line in self.earlier_lines if line.layer is Layer.EMOTION and line.text in words)

    @cached_property
    def theme(self) -> Script | None:
        """What the topic is about, going by its first two messages."""
        known = phrasebook().scripts.get(self.memory.theme)
        text = self.text[:THEME_READ] if len(self.memory.scripts) < 2 and Signal.PASTED_CHAT not in self.cues else ""
        themes = (each for each in phrasebook().files["themes"] if each.when and each.when.search(text))
        return known or next((each for each in themes if not each.is_stopped_by(text)), None)

    @cached_property
    def topic_text(self) -> str:
        return fold("，".join((*(line.text for line in self.earlier_lines), self.text[:TOPIC_READ])))

    @cached_property
    def is_episode(self) -> bool:
        """Something happened at some one time. Much of what people bring is instead how things have long been."""
        told = self.topic_text
        if PATTERNS["dated"].search(told):
            return True
        return not PATTERNS["habitual"].search(told) and PATTERNS["happened"].search(told) is not None

    @property
    def is_heavy(self) -> bool:
        return self.state.heavy and not self.nobody_died

    @cached_property
    def nobody_died(self) -> bool:
        if self.memory.bereaved and PATTERNS["nobody_died"].search("，".join(self.typed)):
            return True
        return self.memory.nobody_died and Signal.HEAVY_NEWS not in self.cues

    @cached_property
    def is_bereaved(self) -> bool:
        """Someone has died. While they are only gravely ill, nothing may speak of them as gone."""
        return self.is_heavy and (self.memory.bereaved or self._tells_of_a_death)

    @property
    def _tells_of_a_death(self) -> bool:
        """In a long story, 走的时候 may be anyone's leaving, so a plain word for death must back it."""
        is_backed = Signal.LONG_MESSAGE not in self.cues or has("death", self.text)
        return is_backed and PATTERNS["has_died"].search(self.text) is not None

    @cached_property
    def is_glad(self) -> bool:
        if self.is_heavy or Signal.SARCASM in self.cues or any(not each.pleasant for each in self.feelings):
            return False
        if not self.feelings and PATTERNS["turns_sour"].search(self.text):
            return False
        return self.memory.glad or (Signal.PLEASANT in self.cues and (bool(self.feelings) or not self.follows_hardship))

    @property
    def follows_hardship(self) -> bool:
        """Whether the guide has so far taken this topic for a hard one."""
        scripts = (phrasebook().scripts.get(name) for name in self.memory.scripts)
        if any(scenes()[name].opening.tone == "plain" for name in self.memory.scenes if name in scenes()):
            return True
        return any(each and each.tone == "plain" and each.weight >= 1 and _is_observation(each) for each in scripts)

    @property
    def is_unreadable(self) -> bool:
        return PATTERNS["unreadable"].match(self.text.replace("，", "")) is not None

    @property
    def is_brief(self) -> bool:
        return Preference.SHORTER in self.preferences or self.view.notes.mood is Mood.DRAINED

    @property
    def may_own_limit(self) -> bool:
        return all(reply.move is not MoveKind.OWN_LIMIT for reply in self.replies[-REPLIES_BETWEEN_LIMITS:])

    def asked_within(self, replies: int) -> int:
        return sum(asks_something(reply.text) for reply in self.replies[-replies:])

    @cached_property
    def may_ask(self) -> bool:
        if self.state.listening or self.state.turn < self.memory.quiet_until or self.asked_within(2) == 2:
            return False
        if Constraint.NO_QUESTION in self.constraints or self.view.notes.mood in (Mood.POURING, Mood.STRAINED):
            return False
        if self.memory.dont_knows >= DONT_KNOWS_BEFORE_QUIET and len(self.lines) < LINES_OF_A_STORY:
            return False  # the guide has promised to stop asking
        if self.is_heavy:
            return len(self.replies) >= 2 and not self.asked_within(3)
        return Preference.FEWER_QUESTIONS not in self.preferences or not self.asked_within(3)


def _is_observation(script: Script) -> bool:
    return script.kind is MoveKind.REFLECT and (script.when is not None or script.name.startswith("situation."))
