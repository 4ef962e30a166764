"""The `moodlens` command: Django's management commands, and two checks that need no database."""

import os
import sys

USAGE = """\
usage: moodlens COMMAND [options]

  serve [--port N] [--no-browser]   start MoodLens
  check input FILE                  the safety outcome and command of each {"text"} line
  check reply FILE                  whether each {"user", "reply"} line may be shown
  eval [--json]                     run the release gate
  doctor                            check the installation and certify each model
  mcp                               the research desk, over stdio

`moodlens COMMAND --help` explains one; `moodlens help` lists them all."""


def main() -> None:
    match sys.argv[1:]:
        case [] | ["--help" | "-h"]:
            print(USAGE)
        case ["check", "input" | "reply", *_]:
            from moodlens.checking import check

            sys.exit(check(sys.argv[2:]))
        case arguments:
            from django.core.management import execute_from_command_line

            os.environ["DJANGO_SETTINGS_MODULE"] = "moodlens.settings"
            os.umask(0o077)  # whatever a command writes may hold someone's words
            execute_from_command_line(["moodlens", *arguments])
