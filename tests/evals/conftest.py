import pytest

from evals.results import Check, Result
from evals.run import Run


def result(number, **checks):
    made = Result(id=f"case-{number}", split="dev", slice="core", transcript=[("user", f"<b>第{number}件事</b>")])
    for check, holds in checks.items():
        made.note(Check(check), holds, "a reason")
    return made


@pytest.fixture
def make_run():
    def make(*checks, planned=None):
        results = [result(number, **each) for number, each in enumerate(checks)]
        stamps = {"model": "local", "prompt_bundle": "1"}
        fields = {"engine": "local", "bundle": "baseline", "stamps": stamps, "cases_version": "1"}
        return Run(**fields, planned=planned or len(results), complete=True, results=results)

    return make
