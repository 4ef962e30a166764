from typing import Any

from moodlens.backups import ledger, making
from moodlens.management.base import StorageCommand


class Command(StorageCommand):
    help = (
        "Copy the database to MOODLENS_BACKUP_DIR (default: backups in the data folder) and print the file's path."
        " MoodLens may be running. A backup is removed within 30 days."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(str(making.back_up()))
        ledger.copy_out()
        making.expire()
        self.stderr.write("备份里没有主密钥，没有它就打不开。请把密钥另外存好。", style_func=str)
