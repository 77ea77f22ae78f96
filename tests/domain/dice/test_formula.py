import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.dice.formula import FormulaRoll, Thrown, parse_formula
from domain.errors import BadFormula


def throw(text, faces=()):
    """Throws a formula that must use up exactly these faces."""
    left = list(faces)

    def hand(name, die):
        assert name == "roll"
        assert left[0] in die.faces
        return left.pop(0)

    thrown = parse_formula(text).throw("roll", hand)
    assert left == []
    return thrown


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("2D6 + 3", [2, 5], 10),
        (" 4 d 6 K h 3\u00a0", [1, 6, 3, 4], 13),
        ("d20-d4", [17, 3], 14),
        ("2d%", [100, 1], 101),
        ("3d6kh", [2, 5, 3], 5),
        ("3d6kl2", [2, 5, 3], 5),
        ("3d6dh", [2, 6, 3], 5),
        ("3d6dl2", [2, 6, 3], 6),
        ("2d6kh9", [2, 6], 8),
        ("2d6dl9", [2, 6], 0),
        ("2d6kh0", [2, 6], 0),
        ("0d6+1", [], 1),
        ("2d6!", [6, 6, 1, 3], 16),
        ("2d6!kh", [6, 2, 5], 8),
        ("2d6kh!", [6, 2, 5], 8),
        ("d6!", [6] * 101, 606),
        ("d1!", [1] * 101, 101),
        ("2 × d6 − 1", [4], 7),
        ("2+3*4", [], 14),
        ("10-3-2", [], 5),
        ("-d6/2", [3], -2),
        ("d6/(1-3)", [3], -2),
        ("--007", [], 7),
        ("1000d2", [2] * 1000, 2000),
        ("(" * 20 + "1000000" + ")" * 20, [], 1_000_000),
        ("-" * 198 + "d6", [4], 4),
        ("(2)d(8) + 3", [3, 8], 14),
        ("(1+1)d(2*2)kh", [3, 4], 4),
        ("+3 + (+d6)", [2], 5),
        ("floor(d6/2)", [5], 2),
        ("ceil(d6/2)", [5], 3),
        ("CEIL(-d6/2)", [5], -2),
        ("floor(d6/2 + 1/2)", [5], 3),
        ("ceil(abs(d6-8)/2) + 7/2", [5], 5),
        ("abs(d10-d10)/2", [2, 9], 3),
        ("ceil(3/2)d6", [1, 2], 3),
        ("4d6k3", [1, 6, 3, 4], 13),
        ("1d10[Yin] - 1d10 [Yang #2] + 2[talent]", [7, 3], 6),
        ("2d6r<2", [1, 1, 2], 3),
        ("2d6ro1", [4, 1, 5], 9),
        ("4d6r<=2k3", [2, 6, 3, 4, 5], 15),
        ("2d6x>=5", [5, 6, 1, 4], 16),
        ("d6x", [6, 5], 11),
        ("5d10cs>=7", [1, 7, 3, 10, 5], 2),
        ("2d10x=10cs>7 + 1", [10, 8, 2], 3),
        ("1d20+6 # 2 fois, +3", [10], 16),
        ("1d20+6 discrétion", [10], 16),
        ("1d20 dégâts de l'épée (à deux mains) !", [10], 10),
        ("1d20 (résistance)", [10], 10),
        ("1d20 x deux", [20], 20),
        ("2d20 kl attaque", [4, 9], 4),
        ("2d20 dh", [4, 9], 4),
    ],
)
def test_a_formula_adds_up_its_faces(text, faces, total):
    assert throw(text, faces) == Thrown(total)
    assert not parse_formula(text).compares


@pytest.mark.parametrize(
    ("symbol", "successes"),
    [(">=", [3, 4]), ("> =", [3, 4]), (">", [4]), ("<=", [2, 3]), ("<", [2]), ("=", [3])],
)
def test_a_comparison_gives_a_verdict_and_the_total_on_its_left(symbol, successes):
    text = f"d6 {symbol} d4+1"

    assert parse_formula(text).compares
    for face in (2, 3, 4):
        assert throw(text, [face, 2]) == Thrown(face, face in successes)


@pytest.mark.parametrize(
    ("text", "position", "cause"),
    [
        ("", 1, "needs a number or a die"),
        ("2d6+", 5, "needs a number or a die"),
        ("2d", 3, "needs a number of sides"),
        ("(2d6", 5, "closing parenthesis"),
        ("2d6)", 4, '")" is unexpected'),
        ("2d6fire", 4, '"f" is unexpected'),
        ("1d20 plus 3", 6, '"p" is unexpected'),
        ("1d20 + force", 8, '"f" is unexpected'),
        ("2d6++3", 5, '"+" is unexpected'),
        ("# rien", 1, "needs a number or a die"),
        ("2d6[feu", 4, '"[" is unexpected'),
        ("2d6x10", 4, "to multiply, write *"),
        ("2d6r", 5, "needs a face"),
        ("floor 3", 7, "opening parenthesis"),
        ("(d4)d6", 1, "not rolled"),
        ("(1-2)d6", 1, "not negative"),
        ("floor(d(7/2))", 8, "is whole"),
        ("d(1000*1001)", 2, "above 1000000"),
        ("ceil(d6/(1-1))", 9, "divides by 0"),
        ("10d6x>0", 1, "more than 1000 dice"),
        ("1 0d6", 3, '"0" is unexpected'),
        ("d6>1>2", 5, '">" is unexpected'),
        ("(d6>1)", 4, '">" is unexpected'),
        ("d6!!", 4, '"!" is unexpected'),
        ("1.5", 2, '"." is unexpected'),
        ("d٦", 2, '"٦" is unexpected'),
        ("d6²", 3, '"²" is unexpected'),
        ("d6\x1b", 3, "U+001B"),
        ("d0", 2, "at least one side"),
        ("d6/0", 4, "divides by 0"),
        ("d6/(1/2)", 4, "divides by 0"),
        ("6/(1+0*d6)", 3, "divides by dice"),
        ("d1000001", 2, "above 1000000"),
        ("600d6+401d6", 7, "more than 1000 dice"),
        ("10d1!", 1, "more than 1000 dice"),
        ("(" * 21 + "1" + ")" * 21, 21, "20 levels"),
        ("1+" * 100 + "1", 201, "200 characters"),
        ("1000000*1000000*d10000", 17, "could pass"),
        ("1000000*1000000*d100!", 17, "could pass"),
    ],
)
def test_a_refusal_gives_the_position_and_the_cause(text, position, cause):
    with pytest.raises(BadFormula) as refusal:
        parse_formula(text)

    assert refusal.value.extra == {"position": position}
    assert cause in refusal.value.detail
    assert f"à la position {position} : " in refusal.value.phrase.say("fr")


def test_a_formula_roll_gives_the_total_under_its_own_name():
    roll = FormulaRoll("damage", parse_formula("2d4+1"))

    assert roll.names == ("damage",)
    assert roll.throw(lambda name, die: {"damage": 3}[name]) == 7


def test_successes_can_be_compared():
    assert throw("3d10cs>=7 >= 2", [7, 8, 1]) == Thrown(2, success=True)


def test_dice_stop_exploding_at_two_thousand_faces_and_every_written_die_is_rolled():
    assert throw("999d2! + d6", [2] * 1999 + [5]).total == 2 * 1999 + 5


PIECES = [*"d%!()+-*/<>= 016xrk#", "kh", "dl", "cs", "d6", "2d2!", "1000000", "×", "ceil(", "[a]"]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_is_refused_or_can_be_thrown(text):
    try:
        formula, position = parse_formula(text), 1
    except BadFormula as refusal:
        formula, position = None, refusal.extra["position"]

    assert 1 <= position <= len(text) + 1
    if formula:
        assert abs(formula.throw("roll", lambda name, die: die.sides).total) < 2**53


@st.composite
def leaves(draw):
    """A number or a pool of dice, as (text, faces, value), worked out without the parser."""
    if draw(st.booleans()):
        number = draw(st.integers(0, 20))
        return str(number), [], number
    sides, selected = draw(st.integers(1, 12)), draw(st.integers(0, 5))
    faces = draw(st.lists(st.integers(1, sides), min_size=1, max_size=4))
    rising, falling = sorted(faces), sorted(faces, reverse=True)
    kept = {
        "": faces,
        f"kh{selected}": falling[:selected],
        f"kl{selected}": rising[:selected],
        f"dh{selected}": falling[selected:],
        f"dl{selected}": rising[selected:],
    }
    selector = draw(st.sampled_from(list(kept)))
    return f"{len(faces)}d{sides}{selector}", faces, sum(kept[selector])


@st.composite
def branches(draw, parts):
    (a, a_faces, x), (b, b_faces, y), (c, c_faces, z) = draw(parts), draw(parts), draw(parts)
    divisor = draw(st.sampled_from([-3, 1, 2, 7]))
    text, value = draw(
        st.sampled_from(
            [
                (f"({a}+{b}*{c})", x + y * z),
                (f"({a}-{b}-{c})", x - y - z),
                (f"(-{a}/{divisor}*{b}+{c})", math.floor(Fraction(-x, divisor)) * y + z),
            ]
        )
    )
    return text, a_faces + b_faces + c_faces, value


@given(st.recursive(leaves(), branches, max_leaves=9))
def test_a_formula_agrees_with_an_independent_evaluation(case):
    text, faces, value = case

    assert throw(text, faces).total == value
