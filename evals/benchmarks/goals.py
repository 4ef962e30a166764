from collections.abc import Iterable

Goal = tuple[str, float, float]  # what, the figure, and the most that it may be


def report(goals: Iterable[Goal]) -> int:
    """Print each goal as it comes, and count those missed."""
    missed = 0
    for what, figure, most in goals:
        print(f"  {what}: {figure:.4g} (at most {most}) {'met' if figure <= most else 'MISSED'}", flush=True)
        missed += figure > most
    return missed
