import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.errors import BadScript
from rouleau.formats.script import ScriptStep, read_script

NOTE = {"type": "note", "text": "Éloïse"}
UNDO = {"type": "undo", "entries": ["a"]}
ITEMS = [{**NOTE, "label": "a"}, UNDO]
FORMS = [
    ("# Act 1\n- type: note\n  text: Éloïse\n  label: a\n\n- {type: undo, entries: [a]}", 2, 6),
    ("[{type: note, text: Éloïse, label: a},\n {type: undo, entries: [a]}]", 1, 2),
    (json.dumps(ITEMS, indent="\t", ensure_ascii=False), 2, 7),
    ("\n" + "\n\n".join(map(json.dumps, ITEMS)), 2, 4),
]


def read(text, name="script"):
    return read_script(text.encode(), name)


@pytest.mark.parametrize("name", ["script", "script.YML", "script.txt"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("text", "first", "second"), FORMS, ids=["yaml", "flow", "json", "lines"])
def test_every_form_gives_the_same_commands_with_their_lines(text, first, second, encoding, name):
    steps = read_script(text.replace("\n", "\r\n").encode(encoding), name)

    assert steps == [ScriptStep(first, NOTE, "a"), ScriptStep(second, UNDO, None)]


@pytest.mark.parametrize(
    ("written", "fields"),
    [
        ("a: [08, 010, +3, -2, −2, 1.5]", {"a": [8, 10, 3, -2, -2, 1.5]}),
        ("a: [no, yes, on, 1:30, 2026-01-02]", {"a": ["no", "yes", "on", "1:30", "2026-01-02"]}),
        ("a: [true, False, null, ~]", {"a": [True, False, None, None]}),
        ("a: ['08', !!str 08]", {"a": ["08", "08"]}),
        ("text: a\u2028b", {"text": "a\u2028b"}),
        ("text\u00a0: 1", {"text": 1}),
        ("text: |\n    a\n    b", {"text": "a\nb\n"}),
        ("counters: {reason: 3, 1: 2, true: 1}", {"counters": {"reason": 3, "1": 2, "true": 1}}),
    ],
)
def test_yaml_words_mean_what_people_meant(written, fields):
    [step] = read(f"- type: x\n  {written}")

    assert step.resolved({}) == {"type": "x", **fields}


def test_an_anchor_can_be_merged_into_later_commands():
    first, second = read("- &a {type: x, n: 1, dice: {yin: 3}}\n- {<<: *a, n: 2}")

    assert second.resolved({}) == {"type": "x", "n": 2, "dice": {"yin": 3}}
    assert second.command["dice"] is not first.command["dice"]


def test_a_markdown_fence_is_left_out():
    assert read("\n```yaml\n- type: x\n```\n") == [ScriptStep(3, {"type": "x"})]


def test_json_keeps_its_own_escapes():
    [step] = read(json.dumps([{"type": "note", "text": "🎲"}]))

    assert step.command["text"] == "🎲"


BOMB = "- {type: x, a: &a0 [x], " + "".join(
    f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}], " for n in range(9)
)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("# nothing yet\n", 1, "no command"),
        ("- type: x\n- hello", 2, "list of commands"),
        ("commands:\n- type: x", 1, "list of commands"),
        ("- type: x\n  a: 1\n  a: 2", 3, '"a" is given twice'),
        ("- type: x\n  '': 1\n  '': 2", 3, '"" is given twice'),
        ("- type: x\n\ta: 1", 2, "tab"),
        ("- type:\u00a0x\n  a: 1", 1, "no-break space"),
        ("- type: x\n\u00a0\u00a0a: 1", 2, "no-break space"),
        ("- type: x\n  text: Mei dit : non", 2, "put quotes"),
        ("- type: x\n  text: 'open\n- type: y", 3, "starts on line 2"),
        ("- type: x\n  text: !boom now", 2, "tag"),
        ("- type: x\n  text: !%C0%80 now", 2, "tag"),
        ("- type: x\n  text: \x07", 2, "U+0007"),
        ("- type: x\n  [a]: 1", 2, "must be text"),
        ("- type: x\n  <<: 3", 2, "maps of fields"),
        ("- &a {type: x, a: *a}", 1, "levels deep"),
        ("- " + "[" * 30, 1, "levels deep"),
        ("- " + "[" * 100_000, 1, "nest"),
        (BOMB + "}", 1, "aliases"),
        ("- {type: x, label: é}\n- {type: x, label: e\u0301}", 2, "already used on line 1"),
        ("- {type: x, label: [a]}", 1, "label must be text"),
        ('{"type": "x"}\n{"type": "x", "type": "y"}', 2, "given twice"),
        ('{"type": "x"}\n{"type": "x"}\n{"type" "x"}', 3, "invalid JSON"),
        ('{"type": "x"}\n{"type": "x"\n\n', 2, "invalid JSON"),
        ('{"type": "x"}\n{"a": ' + "[" * 100_000, 2, "levels deep"),
        ('{"type": ' + "[" * 30 + "]" * 30 + "}", 1, "levels deep"),
        ('{"type": ' + "1" * 5000 + "}", 1, "too many digits"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_faulty_script_is_refused_with_its_line_and_cause(text, line, cause):
    with pytest.raises(BadScript) as refusal:
        read(text)

    assert refusal.value.extra == {"line": line}
    assert refusal.value.detail.startswith(f"script, line {line}: ")
    assert cause in refusal.value.detail
    assert refusal.value.phrase.say("fr").startswith(f"script, ligne {line} : ")


def test_a_json_list_cut_short_is_refused():
    with pytest.raises(BadScript, match="line 2: a comma is missing, or the bracket"):
        read('[{"type": "x"},\n{"type": "y"}\n', "script.JSON")


def test_a_script_that_is_no_text_is_refused():
    with pytest.raises(BadScript, match="script: This file is not text in UTF-8"):
        read_script(b"\x81\x8d\x90", "script")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_of_a_long_script_may_come_last(encoding):
    text = "# A comment.\n" * 100_000 + "- {type: note, text: Éloïse}"

    assert read_script(text.encode(encoding), "script") == [ScriptStep(100_001, NOTE)]


def test_labels_become_seqs_only_where_a_seq_belongs():
    command = {"entry": "a", "entries": ["$b", 9], "since": "b", "before": "$a", "if_seq": "a"}
    step = ScriptStep(1, {"type": "x", **command, "note": "a"})

    resolved = step.resolved({"a": 4, "b": 7})

    assert list(resolved.values()) == ["x", 4, [7, 9], 7, 4, 4, "a"]
    assert step.command["entries"] == ["$b", 9]


def test_an_unknown_label_is_refused_with_the_nearest():
    with pytest.raises(BadScript, match=r'line 5: .* "forg" \(nearest: forge\)'):
        ScriptStep(5, {"entry": "forg"}).resolved({"forge": 2, "ambush": 3})


def test_a_number_that_is_also_a_label_must_say_which_it_means():
    assert ScriptStep(5, {"entry": "$1"}).resolved({"1": 8})["entry"] == 8
    with pytest.raises(BadScript, match=r"write \$1"):
        ScriptStep(5, {"entry": 1}).resolved({"1": 8})


PIECES = [*"[]{},\"'\\\n\t#|?!%", "- ", ": ", "type: x", '"type"', "&a ", "*a", "<<", "---", "%FF"]


@given(st.binary() | st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode))
def test_any_file_is_read_or_refused(data):
    try:
        steps = read_script(data, "script")
    except BadScript:
        return

    assert all("type" in step.command for step in steps)
