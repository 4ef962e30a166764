from knowledge import staff, starter


def prepare_knowledge() -> None:
    """Run at each start, after migrations."""
    staff.sync_groups()
    starter.load_if_changed()
