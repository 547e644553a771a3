from functools import cache

from records.models import Stamp
from records.selectors.prepared import Prepared, prepare


def current() -> str | None:
    """A value that changes whenever the register does. None until its first write."""
    return next((str(value) for (value,) in _query()()), None)


@cache
def _query() -> Prepared:
    return prepare(Stamp.objects.values_list("value"))
