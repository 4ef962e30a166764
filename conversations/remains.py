"""A database keeps copies of a deleted row for a while. These clear the copies of a destroyed key."""

from django.db import connection

from safety.models import DataKey


def empty_sqlite_log(wait_ms: int = 0) -> None:
    """The write-ahead log cannot be emptied under an open reader, and waiting for one stops every writer.

    So a deletion waits only briefly, and the scheduler tries again every few seconds.
    """
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        (usual_wait,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout={wait_ms}")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual_wait}")


def rewrite_postgres_keys() -> None:
    """A plain VACUUM frees a dead row's space but leaves its bytes; only a rewrite drops them."""
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        cursor.execute("SET lock_timeout = '1s'")  # turns would queue behind a long wait, for a backup say
        try:
            cursor.execute(f"VACUUM FULL {DataKey._meta.db_table}")
        finally:
            cursor.execute("RESET lock_timeout")
