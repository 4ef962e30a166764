from tests.support.providers import other_provider, provider

__all__ = ["other_provider", "provider"]
