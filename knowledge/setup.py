def prepare_knowledge() -> None:
    """Run at each start, after migrations."""
