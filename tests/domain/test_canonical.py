import rfc8785
from hypothesis import example, given, settings
from hypothesis import strategies as st

from records.domain.export import canonical

SCALARS = (
    st.none()
    | st.booleans()
    | st.integers(-(2**53) + 1, 2**53 - 1)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.floats(0, 1)
    | st.text()
)
KEYS = st.text(st.characters(codec="ascii"), max_size=4)
VALUES = st.recursive(SCALARS, lambda items: st.lists(items) | st.dictionaries(KEYS, items))


@given(VALUES)
@example(-0.0)
@example({"a": [0.0001, 0.00001, 1e15 + 0.5, 1e16, 1e21, 60.0]})
@example("".join(map(chr, [*range(0x100), 0x2028, 0x1F50D])))
@settings(max_examples=500)
def test_the_fast_encoder_gives_the_bytes_of_the_rfc_8785_library(value):
    assert canonical(value) == rfc8785.dumps(value)
