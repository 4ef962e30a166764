"""What hosted mode cannot start without. A message names the variable and never shows its value."""

import re
from collections.abc import Mapping

_KEY = r"[\w-]{43}="
_HOST = r"(\.?[a-z0-9][a-z0-9.-]*|\[[0-9a-f:]+\])"

REQUIRED = {
    "MOODLENS_SECRET_KEY": (r"\S{50,}", "至少 50 个随机字符"),
    "MOODLENS_MASTER_KEYS": (rf"{_KEY}([, ]+{_KEY})*", "Fernet 密钥，多个用逗号分开，第一个用于加密"),
    "MOODLENS_HOSTS": (rf"{_HOST}([, ]+{_HOST})*", "对外的域名，多个用逗号分开，不带 https://、端口或 *"),
    "DATABASE_URL": (r"postgres(ql)?://\S+", "postgres://用户:密码@主机/库名"),
    "REDIS_URL": (r"rediss?://\S+", "redis://:密码@主机:6379/0"),
}


def hosted_problems(variables: Mapping[str, str]) -> list[str]:
    return [
        f"{name} {'格式不对' if variables.get(name) else '没有设置'}：{wanted}"
        for name, (shape, wanted) in REQUIRED.items()
        if not re.fullmatch(shape, variables.get(name, ""), re.ASCII | re.IGNORECASE)
    ]
