from typing import TYPE_CHECKING, Any

from django.db import models
from django.db.models.query_utils import DeferredAttribute

if TYPE_CHECKING:
    _TextAsBytes = models.BinaryField[str, str]
else:
    _TextAsBytes = models.BinaryField


class _Unsealing(DeferredAttribute):
    def __get__(self, row: Any, cls: Any = None) -> Any:
        value = super().__get__(row, cls)
        return row.key.open(value) if isinstance(value, bytes | memoryview) else value

    def __set__(self, row: Any, value: object) -> None:
        row.__dict__[self.field.attname] = value


class SealedTextField(_TextAsBytes):
    """Text on the instance, and ciphertext everywhere else. The model's `key` is the `DataKey` that seals it."""

    descriptor_class = _Unsealing

    def value_from_object(self, row: Any) -> Any:
        """What is saved, and also what `dumpdata` writes."""
        return row.key.seal(getattr(row, self.attname))

    def pre_save(self, row: Any, add: bool) -> bytes:
        return self.value_from_object(row)

    def get_prep_value(self, value: Any) -> Any:
        if isinstance(value, str):
            raise TypeError(f"{self.name} is sealed by save(); a query cannot take its text.")
        return value
