"""The project: settings, URLs, the server, the `moodlens` command and operations."""
