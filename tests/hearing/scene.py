"""A conversation one reply in, for a message to be heard against."""

from agents.hearing import hear
from agents.ontology import baseline_ontology
from agents.spans import cut
from agents.state import Item, Message, Option, Question, State
from agents.vocabulary import Layer

GUESS = Question(kind="guess", key="feeling", options=(Option(text="委屈", layer=Layer.EMOTION),))
CHOICE = Question(
    kind="choice",
    options=(*(Option(text=word, layer=Layer.EMOTION) for word in ("堵得慌", "静不下来", "累")), Option(text="都不是")),
)
CLOSURE = Question(kind="closure", options=(Option(text="整理一下"), Option(text="再说说")))


def line(text, layer=Layer.SITUATION, **fields):
    """Its id is its text, so that expectations read plainly."""
    return Item(id=text, layer=layer, text=text, evidence_ids=("told-0",), **fields)


def heard(text, question=None, lines=(), feelings=(), reply="记下了。", **fields):
    message = Message(role="user", text=text)
    items = [each if isinstance(each, Item) else line(each) for each in lines]
    items += [line(word, Layer.EMOTION) for word in feelings]
    messages = (Message(role="assistant", text=reply), message) if reply else (message,)
    state = State(messages=messages, items=tuple(items), question=question, **fields)
    return hear(cut([message]), state, baseline_ontology())
