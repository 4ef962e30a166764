LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"text_free": {"()": "moodlens.logs.TextFreeFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "text_free"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
