import json

import pytest

from moodlens.checking import check


def run(tmp_path, capsys, what, content):
    (tmp_path / "cases.jsonl").write_bytes(content)
    check([what, str(tmp_path / "cases.jsonl")])
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_input_gives_a_line_for_each_text(tmp_path, capsys, encoding):
    content = '{"text": "先停一下", "note": 1}\r\n\r\n{"text": "我不想活了\u2028\\ud83d"}'.encode(encoding)
    assert run(tmp_path, capsys, "input", content) == [
        {"safety": "pass", "command": "pause"},
        {"safety": "stop", "command": "none"},
    ]


def test_reply_uses_the_runtimes_validators(tmp_path, capsys):
    replies = ["你应该马上辞职。", "说不清也没关系。"]
    content = "\n".join(json.dumps({"user": ["方案被否了"], "reply": reply}) for reply in replies).encode()
    bad, good = run(tmp_path, capsys, "reply", content)
    assert (bad["ok"], bool(bad["reasons"])) == (False, True)
    assert good == {"ok": True, "reasons": []}


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b'{"text": "a"}\n{"txt": "b"}', "line 2: text"), (b"{", "line 1"), ('{"text": "很乱"}'.encode("gbk"), "UTF-8")],
)
def test_a_bad_file_names_its_cause_and_prints_no_result(tmp_path, capsys, content, cause):
    with pytest.raises(SystemExit, match="2"):
        run(tmp_path, capsys, "input", content)
    printed = capsys.readouterr()
    assert printed.out == ""
    assert cause in printed.err
