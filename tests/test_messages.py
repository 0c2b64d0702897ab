import torsiograph as tg
from torsiograph.messages import Message, option, residue, with_minus_signs


def test_findings_write_negative_numbers_with_a_minus_sign(oxidized, reduced):
    sentence = Message(
        "At ", residue("A:-2"), " (-0.5, 1e-05) in run-1, give ", option("start", -1)
    )
    assert with_minus_signs(sentence) == "At A:-2 (−0.5, 1e-05) in run-1, give --start -1"
    assert with_minus_signs(sentence).mentions == sentence.mentions
    assert any("(−0." in finding for finding in tg.compare(oxidized, reduced).findings)
