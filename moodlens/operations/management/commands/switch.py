from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from moodlens.operations import switches
from moodlens.operations.models import Controls
from moodlens.operations.words import words


class Command(BaseCommand):
    help = "Show the feature flags, or turn one on or off without admin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", choices=list(words("switches")))
        parser.add_argument("position", nargs="?", choices=["on", "off"])

    def handle(self, *args: Any, name: str | None, position: str | None, **options: Any) -> None:
        if name and position:
            try:
                switches.turn(name, position == "on", None)
            except ValidationError as error:
                raise CommandError(error.messages[0]) from None
        controls = Controls.read()
        for each in [name] if name else words("switches"):
            self.stdout.write(f"{each} {'on' if getattr(controls, each) else 'off'}")
