"""Each database's own way to copy itself while in use, and to be replaced all at once."""

import os
import shutil
import subprocess
from pathlib import Path

from django.core.management.base import CommandError
from django.db import connection
from django.db.backends.postgresql.client import DatabaseClient
from django.db.migrations.recorder import MigrationRecorder

from moodlens.hosting.services import find_program


def dump(target: Path) -> None:
    if connection.vendor == "postgresql":
        _run("pg_dump", "--no-owner", "--no-privileges", f"--file={target}")
    else:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(target)])


def load(source: Path) -> None:
    if connection.vendor == "postgresql":
        _load_postgres(source)
        return
    connection.close()
    database, *logs = sqlite_files()
    draft = database.with_suffix(".restoring")
    try:
        draft.touch(mode=0o600)
        with source.open("rb") as old, draft.open("wb") as new:
            shutil.copyfileobj(old, new)
            new.flush()
            os.fsync(new.fileno())
        for log in logs:
            log.unlink(missing_ok=True)
        draft.replace(database)
    finally:
        draft.unlink(missing_ok=True)


def sqlite_files() -> list[Path]:
    return [Path(f"{connection.settings_dict['NAME']}{suffix}") for suffix in ("", "-wal", "-shm")]


def _load_postgres(source: Path) -> None:
    # pg_dump's own --clean would miss the tables that a later release added.
    tables = [*connection.introspection.django_table_names(), MigrationRecorder.Migration._meta.db_table]
    drop = f"DROP TABLE IF EXISTS {', '.join(map(connection.ops.quote_name, tables))} CASCADE"
    connection.close()
    strictly = ("--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse")
    _run("psql", *strictly, f"--command={drop}", f"--file={source}", "--command=ANALYZE")


def _run(name: str, *options: str) -> None:
    if not (program := find_program(name)):
        raise CommandError(f"找不到 {name}。请安装 postgresql-client，版本不低于数据库。")
    (_, *arguments), env = DatabaseClient.settings_to_cmd_args_env(connection.settings_dict, options)
    done = subprocess.run(
        [program, "--no-password", *arguments], env=os.environ | (env or {}), capture_output=True, text=True
    )
    if done.returncode:
        raise CommandError(f"{name} 失败了：\n{done.stderr[-500:]}")
