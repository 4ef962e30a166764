from safety.models.keys import DataKey

__all__ = ["DataKey"]
