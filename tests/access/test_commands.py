import re

from django.core.management import get_commands, load_command_class

from moodlens.cli import USAGE

OURS = ("moodlens", "conversations", "knowledge", "evals", "safety")
WITHOUT_DJANGO = {"check", "mcp", "with-services"}


def test_help_lists_every_command_of_ours_and_each_explains_itself():
    listed, known = set(re.findall(r"^  ([\w-]+)", USAGE, re.MULTILINE)), get_commands()
    assert {name for name, app in known.items() if app.startswith(OURS)} <= listed
    for name in listed - WITHOUT_DJANGO:
        command = load_command_class(known[name], name)
        assert command.help and f"moodlens {name}" in command.create_parser("moodlens", name).format_help()
