import os
from contextlib import suppress
from tempfile import NamedTemporaryFile

from cryptography.fernet import Fernet

from moodlens.settings.environment import DATA_DIR, HOSTED, env


def _kept_secret(name: str) -> str:
    """A secret in the data folder, made on first use. Linking is atomic, so two first starts agree on one."""
    path = DATA_DIR / name
    if not path.exists():
        with NamedTemporaryFile(dir=DATA_DIR) as draft, suppress(FileExistsError):
            draft.write(Fernet.generate_key())
            draft.flush()
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    return path.read_text()


if HOSTED:
    SECRET_KEY = env.str("MOODLENS_SECRET_KEY")
    MOODLENS_MASTER_KEYS = env.list("MOODLENS_MASTER_KEYS")
    ALLOWED_HOSTS = env.list("MOODLENS_HOSTS")
else:
    SECRET_KEY = _kept_secret("secret.key")
    MOODLENS_MASTER_KEYS = _kept_secret("master.key").split()
    ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]

DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024

CONTENT_SECURITY_POLICY = {
    "EXCLUDE_URL_PREFIXES": ["/admin/", "/api/"],  # Unfold and the OpenAPI page need inline scripts
    "DIRECTIVES": {
        **dict.fromkeys(["default-src", "base-uri", "frame-ancestors"], ("'none'",)),
        **dict.fromkeys(["script-src", "style-src", "img-src", "connect-src", "form-action"], ("'self'",)),
    },
}
