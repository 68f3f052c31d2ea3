"""Signals by which the higher apps hear of changes to an account. Each is sent with the sender `User` and a `user`."""

from django.dispatch import Signal

# Sent after the commit that ends all of an account's sessions.
sessions_ended = Signal()
# Sent inside the transaction in which an admin, `by`, changes an account's role. A receiver may refuse by raising.
role_changed = Signal()
