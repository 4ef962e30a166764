import logging
import traceback
from typing import Any


class TextFreeFormatter(logging.Formatter):
    """Logs where an exception came from but not its message, which may quote the user or a provider."""

    def formatException(self, ei: Any) -> str:
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + kind.__qualname__
