"""What happens before the first request."""

import ctypes
import gc
import platform
import sys
from importlib import import_module

from asgiref.sync import async_to_sync
from django.conf import settings
from django.core.management import call_command
from django.urls import get_resolver

from agents.session import Session
from conversations.engines import warm_up_engine
from knowledge.live import live_bundle
from knowledge.setup import prepare_knowledge

_M_ARENA_MAX = -8  # from malloc.h


def prepare_database() -> None:
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    prepare_knowledge()


def warm_up() -> None:
    """Load the word lists and the views now, so that the first person does not wait for them."""
    _use_one_heap()
    get_resolver().check()
    import_module("moodlens.asgi")
    if settings.MOODLENS_HOSTED:
        import_module("kombu.transport.redis")
    async_to_sync(Session(bundle=live_bundle()).say)("今天开会被批评了，我有点委屈")
    warm_up_engine()
    gc.freeze()
    sys.setswitchinterval(0.001)  # a turn changes thread dozens of times, and each would wait 5 ms behind an export


def _use_one_heap() -> None:
    """glibc gives each thread a heap of its own. Under the GIL that gains nothing, and costs a web process 18 MB."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
