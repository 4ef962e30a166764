"""The research desk: from a paper to a note to a draft card. It can file drafts, and do nothing else to the product."""


class ResearchError(Exception):
    """Its message says what went wrong and what to do about it."""
