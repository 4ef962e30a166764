from django.dispatch import Signal

# Sent inside the transaction that stored the change, with `before` (a State) and `after` (a Stored).
conversation_changed = Signal()
