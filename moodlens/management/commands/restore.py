from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from moodlens.backups.restoring import restore
from moodlens.management.base import StorageCommand


class Command(StorageCommand):
    help = (
        "Replace the database with a backup, then delete again whatever has been deleted since."
        " Stop MoodLens first. The present database is backed up before it is replaced."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="one that `moodlens backup` made")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        done = restore(file.resolve())
        made_at = timezone.localtime(done.made_at)
        self.stdout.write(f"已恢复到 {made_at:%Y-%m-%d %H:%M}，重放了 {done.replayed} 项删除。")
        self.stdout.write("那之后撤下的规则、停用的工作人员和关掉的开关也回到了当时的样子，请先检查。")
        if done.previous:
            self.stdout.write(f"恢复之前的数据留在 {done.previous}")
