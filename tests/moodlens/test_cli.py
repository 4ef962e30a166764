import os
import subprocess

import pytest

from moodlens import __version__
from tests.support.server import MANAGE


@pytest.fixture
def moodlens(tmp_path):
    def run(*arguments, **variables):
        env = os.environ | {"MOODLENS_DATA_DIR": str(tmp_path), "MOODLENS_MODE": "personal"} | variables
        return subprocess.run([*MANAGE, *arguments], env=env, capture_output=True, encoding="utf-8")

    return run


def test_the_version_is_ours_and_not_djangos(moodlens):
    assert moodlens("--version").stdout == f"moodlens {__version__}\n"


def test_a_mistyped_check_is_told_the_choices(moodlens):
    done = moodlens("check", "inputs", "cases.jsonl")
    assert (done.returncode, "{input,reply}" in done.stderr) == (2, True)


def test_chinese_is_printed_in_a_western_locale(moodlens):
    assert "只能是 personal" in moodlens("doctor", MOODLENS_MODE="x", PYTHONIOENCODING="cp1252").stderr
