"""What a message is about: one matter, or at most three when it really holds separate ones."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from agents import fixtures
from agents.lexicon import has, is_all, pattern, words
from agents.reading.types import Clause, Matter
from agents.state import Topic
from agents.vocabulary import Layer

MOST_MATTERS = 3
_LONGEST_LABEL = 10
_OPENING = 2  # clauses; a word that comes later is seldom what the message is about


@cache
def _spheres() -> tuple[re.Pattern[str], dict[str, str], frozenset[str]]:
    """Finds any sphere's word; each word's sphere; the words that can be a label."""
    spheres = fixtures.load("reading/topics.yaml")["spheres"]
    of_word = {word: name for name, sphere in spheres.items() for kind in sphere.values() for word in kind.split()}
    labels = frozenset(word for sphere in spheres.values() for word in sphere["labels"].split())
    return re.compile("|".join(sorted(of_word, key=len, reverse=True))), of_word, labels


@dataclass
class _Thread:
    clauses: list[Clause] = field(default_factory=list)
    words: list[str] = field(default_factory=list)

    @property
    def spheres(self) -> set[str]:
        return {_spheres()[1][word] for word in self.words}


def matters(clauses: Sequence[Clause], running: Topic | None) -> tuple[Matter, ...]:
    threads = [_Thread()]
    for part in _parts([clause for clause in clauses if clause.text]):
        kin = next((thread for thread in threads if thread.spheres & part.spheres), None)
        main = threads[0]
        if not kin and len(threads) < MOST_MATTERS and _is_separate(part, threads, running):
            threads.append(part)
        else:
            (kin or main).clauses += part.clauses
            (kin or main).words += part.words
    if not any(clause.layer for thread in threads for clause in thread.clauses):
        return ()
    turns = has("turns_to", "，".join(clause.text for clause in clauses))
    return tuple(
        _matter(thread, running.label if running and not turns and thread is threads[0] else "") for thread in threads
    )


def _parts(clauses: Sequence[Clause]) -> list[_Thread]:
    """Sentences, cut again at each “另外” and at each “…也…” that brings in another sphere."""
    finder, of_word, _ = _spheres()
    parts: list[_Thread] = []
    for clause in clauses:
        found = finder.findall(clause.text)
        last = parts[-1] if parts else None
        adds = last and found and last.words and of_word[found[0]] not in last.spheres and has("also", clause.text)
        if not last or adds or _switches(clause) or clause.sentence != last.clauses[-1].sentence:
            parts.append(_Thread())
        parts[-1].clauses.append(clause)
        parts[-1].words += found
    return parts


def _switches(clause: Clause) -> bool:
    return pattern("switch").match(clause.link + clause.text) is not None


def _is_separate(part: _Thread, threads: Sequence[_Thread], running: Topic | None) -> bool:
    first, main = part.clauses[0], threads[0]
    if not part.words or first.quoted or not any(clause.layer is Layer.SITUATION for clause in part.clauses):
        return False
    if _switches(first):
        return bool(main.clauses or running)
    opens_anew = _spheres()[0].search(first.text[:8]) and not has("refers_back", first.link + first.text)
    troubled = any(has("trouble", clause.text) for clause in part.clauses)
    shared = {person for clause in main.clauses for person in clause.people} & set(first.people)
    return bool(threads[-1].words and opens_anew and troubled and not shared and has("piles_on", first.text))


def _matter(thread: _Thread, label: str) -> Matter:
    events = [clause for clause in thread.clauses if clause.layer is Layer.SITUATION]
    worded = [clause for clause in events if any(word in clause.text for word in thread.words)]
    gist = max(worded or events or thread.clauses, key=lambda clause: clause.salience, default=None)
    return Matter(label or _label(thread, events), tuple(thread.clauses), gist.text if gist else "")


def _label(thread: _Thread, events: Sequence[Clause]) -> str:
    forms = fixtures.load("reading/topics.yaml")["label"]
    named = [word for word in thread.words if word in _spheres()[2]]
    opening = "，".join(clause.text for clause in thread.clauses[:_OPENING])
    if apt := [word for word in named if word in opening and word not in words("broad")]:
        return apt[0]
    people = [name for clause in thread.clauses for name in clause.people if not is_all("nameless", name)]
    if named and not people:
        return named[0]
    if people:
        person = pattern("my").sub("", people[0])
        return str(forms["person"]).format(person=person * 2 if is_all("doubles", person) else person)
    if thread.words and not has("no_label", thread.words[0]):
        return str(forms["about"]).format(word=thread.words[0])
    short = [clause.text for clause in events[:2] if 3 <= len(clause.text) <= _LONGEST_LABEL]
    return str(
        short[0]
        if short and has("happened", short[0]) and not has("dangling", short[0])
        else forms["plain" if events else "feeling"]
    )
