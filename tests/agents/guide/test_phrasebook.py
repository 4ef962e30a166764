import re
from collections import Counter
from math import gcd
from pathlib import Path

from agents.local import guide
from agents.local.guide.phrasebook import fill, phrasebook, sentences, slots_of
from agents.local.guide.scenes import scenes
from agents.ontology import baseline_ontology
from agents.validators import Grounds, check_reply
from agents.vocabulary import Layer, Preference

BOOK = phrasebook()
SCRIPTS = [*BOOK.scripts.values(), *(script for scene in scenes().values() for script in scene.scripts())]
WRITTEN_OUT = [ask for script in SCRIPTS for ask in script.asks if ask not in BOOK.questions]
STATEMENTS = [
    *(way for script in SCRIPTS for way in script.says),
    *(way for ask in BOOK.questions.values() for ways in ask.after.values() for way in ways),
]
QUESTIONS = [*WRITTEN_OUT, *(way for ask in BOOK.questions.values() for way in ask.ways)]
CLAUSE_SLOTS = ("quote", "hit", "first", "second", "earlier", "latest", "known", "wish", "topics", "event", "thought")
SLOTS = dict.fromkeys(CLAUSE_SLOTS, "那件事没弄好") | dict.fromkeys(
    ("feeling", "word", "earlier_feeling", "guess", "felt"), "烦"
)
SLOTS["person"] = "小周"


def test_there_are_over_a_thousand_phrasings():
    assert len({*STATEMENTS, *QUESTIONS}) > 1000


def test_no_two_files_use_one_name():
    assert len(BOOK.scripts) == sum(map(len, BOOK.files.values()))


def test_every_slot_is_one_that_the_guide_fills():
    assert {name for way in (*STATEMENTS, *QUESTIONS) for name in slots_of(way)} <= SLOTS.keys()


def test_every_question_is_one_sentence_or_a_known_key():
    assert [way for way in QUESTIONS if not way.endswith("？") or len(sentences(way)) > 1] == []


def test_only_a_guess_asks_within_its_own_wording():
    assert {way for way in STATEMENTS if "？" in way} == set(BOOK.scripts["guess"].says)


def test_every_script_named_in_the_code_exists():
    source = "".join(path.read_text() for path in Path(guide.__file__).parent.glob("*.py"))
    named = {*re.findall(r'(?:plan\(|_first\(|lead=|tail=|anchor=)"(\w+)"', source)}
    assert {*named, *(f"prefers_{preference}" for preference in Preference)} <= BOOK.scripts.keys()


def test_coded_scripts_name_real_entries_and_every_feeling_has_one():
    ontology = baseline_ontology()
    assert {name for name in BOOK.scripts if "." in name} <= {*ontology.entries, *ontology.groups}
    assert [entry.id for entry in ontology.in_layer(Layer.EMOTION) if entry.id not in BOOK.scripts] == []


def test_a_choice_names_its_options_in_order():
    for ask in (ask for ask in BOOK.questions.values() if ask.kind == "choice"):
        for way in ask.ways:
            places = [way.find(option[:2] if option[0] != "{" else option) for option in ask.options]
            assert -1 < places[0] < places[1], way


def test_general_phrasing_passes_the_validators_whatever_the_story():
    grounds = Grounds(ontology=baseline_ontology(), user_texts=("那件事没弄好，小周也在，我很烦",))
    files = ("moves", "thread", "calibration", "answers", "talk", "feelings", "small-words")
    ways = [*(way for file in files for script in BOOK.files[file] for way in script.says), *QUESTIONS]
    assert {way: reasons for way in ways if (reasons := check_reply(fill(way, SLOTS), grounds))} == {}


def test_no_therapist_or_shop_talk():
    assert [way for way in STATEMENTS if re.search("我听到你说|允许自己|内在|抱抱|您|亲，|我记下了", way)] == []


def test_no_statement_is_written_twice():
    assert [way for way, count in Counter(STATEMENTS).items() if count > 1] == []


def test_the_last_resort_reaches_every_pair_of_halves():
    assert gcd(*(len(BOOK.scripts[f"waiting_{half}"].says) for half in ("start", "end"))) == 1
