import uuid

from django.db import models


class Stamp(models.Model):
    """One row, renewed by every transaction that takes the write lock.

    Random, not a count, so that a restored database never repeats a value for another state.
    """

    value = models.UUIDField(default=uuid.uuid4)
