from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class SafetyConfig(AppConfig):
    name = "safety"
    verbose_name = "安全台"

    def ready(self) -> None:
        autodiscover_modules("safety_desk")
