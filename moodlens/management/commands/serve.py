import socket
import threading
import webbrowser
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

import uvicorn
from django.core.management.base import BaseCommand, CommandError

from conversations.owners import personal_token
from moodlens.startup import prepare_database, start_background_work, warm_up

DEFAULT_PORT = 8000


class Command(BaseCommand):
    help = "Migrate, load fixtures and serve MoodLens on this computer."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="0 picks a free one (default %(default)s)")
        parser.add_argument("--no-browser", action="store_true", help="only print the link")

    def handle(self, *args: Any, port: int, no_browser: bool, **options: Any) -> None:
        try:
            listener = socket.create_server(("127.0.0.1", port), backlog=2048)
        except (OSError, OverflowError) as error:
            raise CommandError(f"端口 {port} 不能用（{error}）。请用 --port 换一个。") from None
        prepare_database()
        warm_up()
        start_background_work()

        link = f"http://127.0.0.1:{listener.getsockname()[1]}/enter/{personal_token()}"
        self.stdout.write(f"MoodLens 已启动。这个链接能打开你的全部记录，请不要转发：\n{link}\n按 Ctrl+C 停止。")
        self.stdout.flush()
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        config = uvicorn.Config(
            "moodlens.asgi:application",
            lifespan="off",
            log_config=None,
            access_log=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=5,
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
