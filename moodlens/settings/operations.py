import sys

from moodlens.settings.environment import env

MOODLENS_METRICS_TOKEN = env.str("MOODLENS_METRICS_TOKEN", "")
MOODLENS_ALERT_WEBHOOK = env.str("MOODLENS_ALERT_WEBHOOK", "")

if 0 < len(MOODLENS_METRICS_TOKEN) < 20:
    sys.exit("MOODLENS_METRICS_TOKEN 至少要 20 个随机字符。")
if MOODLENS_ALERT_WEBHOOK and not MOODLENS_ALERT_WEBHOOK.startswith(("https://", "http://")):
    sys.exit("MOODLENS_ALERT_WEBHOOK 要以 https:// 或 http:// 开头。")
