"""A private PostgreSQL and Redis on loopback, with generated secrets, for one machine or a test run."""

import argparse
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg
import redis
from cryptography.fernet import Fernet

START_SECONDS = 60


class ServiceError(Exception):
    pass


def find_program(name: str) -> str | None:
    """Debian keeps PostgreSQL's programs off the PATH."""
    return shutil.which(name) or max(map(str, Path("/usr/lib/postgresql").glob(f"*/bin/{name}")), default=None)


def installed() -> bool:
    return all(map(find_program, ("initdb", "postgres", "redis-server")))


class Service:
    def __init__(self, command: list[str], probe: Callable[[], object], log: Path, **options: Any) -> None:
        self._command, self._probe, self._log, self._options = command, probe, log, options

    def answers(self) -> bool:
        with suppress(psycopg.OperationalError, redis.RedisError):
            self._probe()
            return True
        return False

    def start(self) -> None:
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(self._command, stdout=log, stderr=log, process_group=0, **self._options)
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            if self.answers():
                return
            time.sleep(0.05)
        raise ServiceError(f"{self._command[0]} 没有启动：\n{self._log.read_text()[-500:]}")

    def stop(self, how: signal.Signals = signal.SIGINT) -> None:
        self.process.send_signal(how)
        self.process.wait()


class LocalServices:
    """The folder keeps the data and the secrets from one run to the next."""

    def __init__(self, folder: Path, *, durable: bool) -> None:
        if not installed():
            raise ServiceError("需要先安装 PostgreSQL 和 Redis：apt-get install postgresql redis-server")
        self._folder = folder.resolve()
        self._folder.mkdir(parents=True, exist_ok=True)
        self._folder.chmod(0o711)  # PostgreSQL's own user must pass through
        kept = self._secrets()
        password, postgres_port, redis_port = kept["password"], kept["postgres_port"], kept["redis_port"]
        self.env = {
            "MOODLENS_MODE": "hosted",
            "MOODLENS_SECRET_KEY": kept["secret_key"],
            "MOODLENS_MASTER_KEYS": kept["master_keys"],
            "MOODLENS_HOSTS": os.environ.get("MOODLENS_HOSTS") or "127.0.0.1,localhost",
            "MOODLENS_DATA_DIR": str(self._folder / "data"),
            "DATABASE_URL": f"postgres://moodlens:{password}@127.0.0.1:{postgres_port}/postgres",
            "REDIS_URL": f"redis://:{password}@127.0.0.1:{redis_port}/0",
        }
        self.postgres = self._postgres(password, postgres_port, durable)
        self.redis = self._redis(password, redis_port)

    def _secrets(self) -> dict[str, str]:
        path = self._folder / "secrets.json"
        if not path.exists():
            with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
                ports = {"postgres_port": str(one.getsockname()[1]), "redis_port": str(other.getsockname()[1])}
            keys = {"secret_key": secrets.token_urlsafe(48), "master_keys": Fernet.generate_key().decode()}
            _write_private(path, json.dumps(keys | ports | {"password": secrets.token_hex(24)}, indent=2))
        return json.loads(path.read_text())

    def _postgres(self, password: str, port: str, durable: bool) -> Service:
        data = self._folder / "postgres"
        data.mkdir(mode=0o700, exist_ok=True)
        options: dict[str, Any] = {"cwd": "/"}
        if os.geteuid() == 0:  # it will not run as root
            shutil.chown(data, "postgres", "postgres")
            options |= {"user": "postgres", "group": "postgres", "extra_groups": []}
        if not (data / "PG_VERSION").exists():
            with tempfile.NamedTemporaryFile("w") as file:
                print(password, file=file, flush=True)
                shutil.chown(file.name, data.stat().st_uid)
                settings = ["--username=moodlens", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"]
                command = [str(find_program("initdb")), *settings, f"--pwfile={file.name}", str(data)]
                if (done := subprocess.run(command, capture_output=True, text=True, **options)).returncode:
                    raise ServiceError(f"PostgreSQL 不能使用 {data}：\n{done.stderr}")
        command = [str(find_program("postgres")), "-D", str(data), "-h", "127.0.0.1", "-p", port, "-k", ""]
        command += [] if durable else ["--fsync=off"]
        url = self.env["DATABASE_URL"]
        return Service(command, lambda: psycopg.connect(url).close(), self._folder / "postgres.log", **options)

    def _redis(self, password: str, port: str) -> Service:
        config = self._folder / "redis.conf"  # a password on the command line would show in `ps`
        _write_private(config, f'bind 127.0.0.1\nport {port}\nrequirepass {password}\nsave ""\n')
        client = redis.Redis.from_url(self.env["REDIS_URL"])
        return Service(["redis-server", str(config)], client.ping, self._folder / "redis.log", cwd=self._folder)


def _write_private(path: Path, text: str) -> None:
    path.touch(mode=0o600)
    path.write_text(text)


@contextmanager
def local_services(folder: Path | None = None, *, durable: bool = True) -> Iterator[LocalServices]:
    """Both services, running. With no folder, nothing is kept."""
    with ExitStack() as stack:
        folder = folder or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="moodlens-")))
        services = LocalServices(folder, durable=durable)
        for service in (services.postgres, services.redis):
            if not service.answers():  # or it belongs to an earlier command on this folder
                stack.callback(service.stop)
                service.start()
        yield services


def run_with_services(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("moodlens with-services", description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep data and secrets here (default: nowhere)")
    parser.add_argument("command", nargs=argparse.PARSER, help="for example: moodlens serve")
    options = parser.parse_args(arguments)
    del os.environ["DJANGO_SETTINGS_MODULE"]  # the command chooses its own
    try:
        with (
            local_services(options.keep, durable=bool(options.keep)) as services,
            subprocess.Popen(options.command, env=os.environ | services.env) as child,
        ):
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # the terminal sends it to the command too
            signal.signal(signal.SIGTERM, lambda *_: child.terminate())
            return child.wait()
    except (ServiceError, OSError) as error:
        sys.exit(str(error))
