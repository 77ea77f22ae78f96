import pytest

from domain.errors import Invalid
from rouleau.formats.json_reader import parse_json


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_body_is_read_with_or_without_a_byte_order_mark(encoding):
    assert parse_json(' {"é": [1, null, true]}\n'.encode(encoding)) == {"é": [1, None, True]}


@pytest.mark.parametrize(
    ("body", "field", "cause"),
    [
        (b" ", None, "it is empty"),
        (b'"\xe9"', None, "not UTF-8 (byte 2)"),
        (b'{\n"a" 1}', None, "invalid JSON at line 2, column 5"),
        (b"{} {}", None, "Extra data"),
        (b'{"a": 1, "a": 2}', "a", "given twice"),
        (b'{"a": [NaN]}', "a.0", "is no number"),
        (b'{"a": 9223372036854775808}', "a", "too large"),
        (b'{"a": {"b": "\\u0000"}}', "a.b", "NUL"),
        (b"1" * 5000, None, "too many digits"),
        (b"[" * 21 + b"]" * 21, None, "levels deep"),
        (b"[" * 100_000, None, "levels deep"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_faulty_body_is_refused_with_its_cause(body, field, cause):
    with pytest.raises(Invalid) as refusal:
        parse_json(body)

    assert cause in refusal.value.detail
    assert refusal.value.extra.get("field") == field
