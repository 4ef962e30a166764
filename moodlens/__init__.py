"""The project: settings, URLs, the server, the `moodlens` command and operations."""

__version__ = "0.1.0"
