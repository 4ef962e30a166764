import os
import subprocess

import pytest
from cryptography.fernet import Fernet

from moodlens.settings.requirements import REQUIRED, hosted_problems
from tests.support.server import MANAGE

COMPLETE = {
    "MOODLENS_SECRET_KEY": Fernet.generate_key().decode() * 2,
    "MOODLENS_MASTER_KEYS": f"{Fernet.generate_key().decode()}, {Fernet.generate_key().decode()}",
    "MOODLENS_HOSTS": "moodlens.example.org",
    "DATABASE_URL": "postgres://moodlens:secret@127.0.0.1:1/moodlens",
    "REDIS_URL": "redis://127.0.0.1:1/0",
}


@pytest.fixture
def hosted(tmp_path):
    def run(*arguments, **variables):
        env = {"PATH": os.environ["PATH"], "MOODLENS_MODE": "hosted", "MOODLENS_DATA_DIR": str(tmp_path)} | variables
        return subprocess.run([*MANAGE, *arguments], env=env, capture_output=True, text=True, timeout=60)

    return run


def test_it_names_everything_missing_at_once(hosted):
    refused = hosted("serve", "--port", "0")
    assert refused.returncode == 1
    assert all(name in refused.stderr for name in REQUIRED)
    assert "Traceback" not in refused.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MOODLENS_SECRET_KEY", "hunter2"),
        ("MOODLENS_MASTER_KEYS", "not-a-fernet-key"),
        ("MOODLENS_HOSTS", "a.example.org,*"),
        ("MOODLENS_HOSTS", "https://a.example.org"),
        ("DATABASE_URL", "sqlite:///moodlens.db"),
        ("REDIS_URL", "127.0.0.1:6379"),
    ],
)
def test_a_bad_value_is_named_but_not_shown(name, value):
    (problem,) = hosted_problems(COMPLETE | {name: value})
    assert problem.startswith(name)
    assert value not in problem


def test_it_passes_the_deployment_checks(hosted):
    checked = hosted("check", "--deploy", "--fail-level", "WARNING", **COMPLETE)
    assert checked.returncode == 0, checked.stderr
