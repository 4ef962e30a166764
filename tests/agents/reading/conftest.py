import pytest

from agents.ontology import baseline_ontology
from agents.reading import read
from agents.spans import cut
from agents.state import Message, State


@pytest.fixture
def reading():
    return lambda text: read(cut([Message(role="user", text=text)]), State(), baseline_ontology())
