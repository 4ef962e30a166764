from moodlens.settings.environment import DATA_DIR, HOSTED, env

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

if HOSTED:
    MOODLENS_DATABASE_THREADS = 4
    DATABASES = {"default": env.db_url("DATABASE_URL") | {"CONN_HEALTH_CHECKS": True}}
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {"min_size": 2, "max_size": 12}
else:
    MOODLENS_DATABASE_THREADS = 1  # SQLite has one writer; queueing here is cheaper than waiting on its lock
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "moodlens.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                # FULL keeps acknowledged text through a power cut; secure_delete zeroes a deleted key.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
            },
        }
    }
