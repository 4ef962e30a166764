from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from shutil import move

from django.contrib.sessions.models import Session
from django.core.management.base import CommandError
from django.db import DatabaseError, OperationalError, connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from conversations.remains import empty_sqlite_log, rewrite_postgres_keys
from moodlens.backups import archive, dumps, folder, ledger, making
from moodlens.exclusive import data_folder_held, require_no_other_clients
from moodlens.operations import review
from moodlens.operations.models import Sharing
from moodlens.startup import prepare_database
from safety import audit, master_keys


@dataclass(frozen=True)
class Restored:
    made_at: datetime
    replayed: int
    previous: Path | None  # what the database held just before


def restore(path: Path) -> Restored:
    """Nothing is touched until the file has passed every check and the present database is put by."""
    manifest = archive.read_manifest(path)
    _check(manifest)
    with data_folder_held(), folder.workspace() as workspace:
        dump = archive.unpack(path, manifest, workspace)
        require_no_other_clients()
        previous = _put_by()
        dumps.load(dump)
        prepare_database()
        replayed = ledger.replay(path.parent)
        _end_what_may_have_been_withdrawn()
        master_keys.rewrap()  # or retiring the backup's key later would lose these records
        audit.record(None, "access.backup.restored", f"{manifest.made_at:%Y-%m-%dT%H:%M:%SZ}")
        empty_sqlite_log()
        rewrite_postgres_keys()
    return Restored(manifest.made_at, replayed, previous)


def _check(manifest: archive.Manifest) -> None:
    if manifest.vendor != connection.vendor:
        raise CommandError(f"这是 {manifest.vendor} 的备份，现在用的是 {connection.vendor}。")
    if manifest.made_at < timezone.now() - folder.LONGEST_LIFE:
        raise CommandError("这个备份超过了 30 天，之后的删除已经没法重放，所以不能恢复。请删掉它。")
    if missing := set(manifest.master_keys) - set(master_keys.configured()):
        raise CommandError(
            f"缺少这个备份要用的主密钥（指纹 {'、'.join(sorted(missing))}）。"
            "请把它放回 master.key；托管模式下加到 MOODLENS_MASTER_KEYS。"
        )
    if not set(manifest.migrations) <= set(MigrationLoader(None).disk_migrations):
        raise CommandError("这个备份来自更新的版本。请先升级 MoodLens。")


def _put_by() -> Path | None:
    try:
        if not making.applied_migrations():
            return None
        ledger.copy_out(undoable_too=True)
        return making.back_up()
    except DatabaseError as error:
        if connection.vendor != "sqlite" or isinstance(error, OperationalError):  # such as a full disk
            raise
    connection.close()
    damaged = folder.new_path(".damaged")
    damaged.mkdir(mode=0o700)
    for file in filter(Path.exists, dumps.sqlite_files()):
        move(file, damaged)
    return damaged


def _end_what_may_have_been_withdrawn() -> None:
    """Asking again is cheap; letting staff read on a consent that was taken back is not."""
    Session.objects.all().delete()
    for sharing in Sharing.objects.select_related("owner"):
        review.choose(sharing.owner, review=False, debug=False)
