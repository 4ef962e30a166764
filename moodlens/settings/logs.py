from moodlens.settings.environment import env

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"text_free": {"()": "moodlens.logs.TextFreeFormatter"}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "text_free"},
        "faults": {"class": "moodlens.logs.FaultCollector"},
    },
    "root": {"handlers": ["console", "faults"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "kombu.connection": {"level": "ERROR"},  # it warns that the in-memory broker has no host
        "moodlens.requests": {"level": "INFO" if env.bool("MOODLENS_LOG_REQUESTS", False) else "WARNING"},
    },
}
