import pytest

from records.domain.documents.validation import Need, validate
from records.domain.input.secrecy import holds_secret, looks_secret
from records.domain.problems import Invalid
from tests.domain.documents import edited


@pytest.mark.parametrize(
    "text",
    [
        "hash_key=42",
        "--hash_key 15485863",
        '{"hashingKey": 15485863}',
        '{\\"key\\": 15485863}',
        "The key is 15,485,863.",
        "key: 0xDEADBEEF",
        "salt = 9f86d081884c7d659a2feaa0c55ad015",
        "secret_key='correct horse'",
        "secret: dGhpcyBpcyBub3QgYSByZWFsIGtleQ==",
        "keys=torch.tensor([654, 400])",
        '"keys": [\n    654,\n    400\n]',
        "keys:\n  - 654\n  - 400\n  - 836\n  - 123",
        "with keys 654, 400, 836, 123",
        "-----BEGIN OPENSSH " + "PRIVATE KEY-----",
        "Downloaded with hf_" + "aB3" * 11,
    ],
)
def test_a_pasted_key_is_recognised(text):
    assert holds_secret(text)


@pytest.mark.parametrize(
    "text",
    [
        "The key finding: 12000 texts were scored.",
        "Key: 2024 results are in table 3.",
        "A key of 2048 bits, rotated on 2026-01-01; the private key was not shared.",
        "hash_key: 32-bit integer, withheld",
        "hashing_key=[redacted], secret_key='undisclosed'",
        "num_keys=[1, 2, 4], number of keys: 10, 20, 40, 80",
        "keys: 30, ngram_len=5, context_history_size=1024, sampling_table_size=65536",
        "Reports from Turkey: 1500000 words. monkey=123456",
        "key_alias=eval-2026-11, revision 2290a62682d06624634c1f46a6ad5be0f47f38aa",
        "A task-specific-summarisation-model-with-a-long-name",
        "seed=20260101, top_k=50",
        "https://arxiv.org/abs/2301.10226",
    ],
)
def test_ordinary_description_raises_no_alarm(text):
    assert not holds_secret(text)


def test_an_alias_is_a_name_and_not_the_key():
    keys = ["15485863", "0xDEADBEEF", "[654, 400, 836]", "9f86d081884c7d659a2f"]
    names = ["kgw-eval-A", "key 2", "2026", "2026-11-02", "facade", "Production key (EU)"]
    assert [name for name in keys + names if looks_secret(name)] == keys


@pytest.mark.parametrize(
    "pointer",
    ["/title", "/limits", "/input_basis", "/tested_on", "/reported_in", "/conditions/0/counts/tp"],
)
def test_no_problem_repeats_a_secret(pointer):
    secret = "hashing_key=15485863"
    with pytest.raises(Invalid) as caught:
        validate(edited({pointer: secret, f"/generator/{secret}": 1}), need=Need.DRAFT)
    assert len(caught.value.problems) == 2
    assert "15485863" not in repr(caught.value.problems)
