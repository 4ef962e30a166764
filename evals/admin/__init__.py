from evals.admin import ratings, releases, runs

__all__ = ["ratings", "releases", "runs"]
