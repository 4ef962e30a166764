from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management.base import CommandError
from django.db import connection
from filelock import FileLock, Timeout


@contextmanager
def data_folder_held() -> Iterator[None]:
    """Personal mode's server holds this for as long as it runs."""
    try:
        lock = FileLock(settings.MOODLENS_DATA_DIR / "serve.lock", mode=0o600).acquire(timeout=0)
    except Timeout:
        raise CommandError(
            f"已经有一个 MoodLens 在使用 {settings.MOODLENS_DATA_DIR}。请打开它打印的链接，或者先把它停掉。"
        ) from None
    with lock:
        yield


def require_no_other_clients() -> None:
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity"
            " WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
        )
        if others := cursor.fetchone()[0]:
            raise CommandError(f"数据库上还有 {others} 个连接。请先停掉每台机器上的 MoodLens。")
