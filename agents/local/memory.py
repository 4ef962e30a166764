from agents.frozen import Frozen


class GuideMemory(Frozen):
    """What the guide remembers between turns, beyond the messages themselves."""
