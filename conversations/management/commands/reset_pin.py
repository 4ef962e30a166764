from argparse import ArgumentParser
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from conversations.models import Pin


class Command(BaseCommand):
    help = "Remove a forgotten PIN. No record is touched."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--owner", type=UUID, help="whose PIN; in personal mode the default is everyone's")

    def handle(self, *args: Any, owner: UUID | None, **options: Any) -> None:
        if settings.MOODLENS_HOSTED and not owner:
            raise CommandError("托管模式下请用 --owner 指明是谁的 PIN。")
        removed, _ = (Pin.objects.filter(owner=owner) if owner else Pin.objects.all()).delete()
        self.stdout.write(f"已清除 {removed} 个 PIN。" if removed else "没有设置过 PIN。")
