from pathlib import Path

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

env = environ.Env()

MODE = env.str("MOODLENS_MODE", "") or "personal"
if MODE not in ("personal", "hosted"):
    raise ImproperlyConfigured(f"MOODLENS_MODE must be personal or hosted, not {MODE!r}.")
HOSTED = MODE == "hosted"

DATA_DIR = Path(env.str("MOODLENS_DATA_DIR", "") or platformdirs.user_data_dir("moodlens")).expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
