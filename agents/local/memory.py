from agents.frozen import Frozen


class GuideMemory(Frozen):
    """What the guide remembers between turns. It holds names and numbers from the phrasebook, never the user's text."""

    topic_id: str | None = None
    scripts: tuple[str, ...] = ()  # used on this topic, the latest last
    questions: tuple[str, ...] = ()  # keys asked on this topic
    phrasings: tuple[int, ...] = ()  # checksums of the templates used in the whole conversation
    dont_knows: int = 0  # on this topic
    theme: str = ""  # the script that describes this topic as a whole
    scenes: tuple[str, ...] = ()  # those that this topic has reached
    glad: bool = False  # the talk is about something good
    heavy: bool = False  # the slower voice has begun
    bereaved: bool = False
    nobody_died: bool = False  # the user has said that a death was misread
    quotes: bool = True  # until the user objects to hearing their words back
    quiet_until: int = 0  # asks nothing before this turn
