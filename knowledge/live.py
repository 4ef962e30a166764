from agents.bundle import Bundle, baseline_bundle


def live_bundle() -> Bundle:
    """The bundle that turns run on. It may query the database."""
    return baseline_bundle()
