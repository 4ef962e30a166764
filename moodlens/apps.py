from django.apps import AppConfig


class MoodLensConfig(AppConfig):
    name = "moodlens"
    verbose_name = "运营"

    def ready(self) -> None:
        import moodlens.celery  # noqa: F401  (shared tasks bind to the default app)
