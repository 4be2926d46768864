import subprocess
import sys

import psutil
import pytest

LINE = "plt.plot([1, 2], lw=1)\n"
WIDER = {"query": "set the line width to 4"}
ENDLESS = "while True: pass\n"
START = {"line": 1, "character": 0}


def code(answer):
    return answer["error"]["code"]


@pytest.mark.parametrize(
    ("message", "identifier", "error"),
    [
        (b"{not json", None, -32700),
        (b"\xff\xfe\xfd", None, -32700),
        (b"[" * 100_000, None, -32700),
        ([], None, -32600),
        ({"id": "a"}, "a", -32600),
        ({"id": [], "method": "shutdown"}, None, -32600),
        ({"id": "b", "method": "codemend/nothing"}, "b", -32601),
        ({"id": "c", "method": "codemend/query"}, "c", -32602),
        ({"id": "d", "method": "textDocument/hover", "params": "here"}, "d", -32602),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_message_is_answered(wire, message, identifier, error):
    wire.write(message)
    assert code(wire.answer(identifier)) == error


@pytest.mark.parametrize(
    "wrong", [{"query": 5}, {"limit": 0}, {"limit": "9"}, {"scope": [1]}, {"position": {"line": 1}}]
)
def test_a_wrong_parameter_is_named(wire, wrong):
    answer = wire.call("codemend/query", wire.open(LINE) | WIDER | wrong)
    assert code(answer) == -32602 and next(iter(wrong)) in answer["error"]["message"]


@pytest.mark.parametrize(
    "odd",
    [{"position": {"line": 99, "character": 99}}, {"scope": {}}, {"scope": ["no.such@thing"]}],
)
def test_odd_parameters_are_put_right(wire, odd):
    result = wire.call("codemend/query", wire.open(LINE) | WIDER | odd)["result"]
    assert result["suggestions"][0]["element"] == "plt.plot@linewidth"


def test_another_tools_broken_diagnostic_does_no_harm(wire):
    where = {"range": {"start": START, "end": START}, "context": {"diagnostics": [{"code": None}]}}
    assert wire.call("textDocument/codeAction", wire.open(LINE) | where)["result"]


def test_input_past_a_limit_is_refused_aloud_only_when_asked(wire):
    document = wire.open("x = " + "[" * 600 + "]" * 600)
    assert code(wire.call("codemend/query", document | WIDER)) == -32803
    assert wire.call("textDocument/documentColor", document)["result"] == []


def test_a_windows_uri_is_known_by_any_spelling_and_echoed_as_opened(wire):
    wire.open(LINE, uri="file:///C:/my%20plots/x.py")
    asked = {"textDocument": {"uri": "file:///c%3A/my plots/x.py"}}
    edit = wire.call("codemend/query", asked | WIDER)["result"]["suggestions"][0]["edit"]
    assert list(edit["changes"]) == ["file:///C:/my%20plots/x.py"]


def test_the_disk_is_never_read(wire, tmp_path):
    (path := tmp_path / "plot.py").write_text(LINE)
    answer = wire.call("codemend/query", {"textDocument": {"uri": path.as_uri()}} | WIDER)
    assert "is not open" in answer["error"]["message"]


def test_a_copy_that_missed_a_change_is_never_used(wire):
    document = wire.open(LINE)
    wire.notify("textDocument/didChange", document | {"contentChanges": [{"text": 5}]})
    assert "is not open" in wire.call("codemend/query", document | WIDER)["error"]["message"]


def test_a_request_is_about_the_text_as_it_was_when_sent(wire):
    document = wire.open(LINE)
    change = {"textDocument": document["textDocument"] | {"version": 2}}
    wire.write(
        {"id": "early", "method": "codemend/query", "params": document | WIDER},
        {"method": "textDocument/didChange", "params": change | {"contentChanges": [{"text": ""}]}},
    )
    result = wire.answer("early")["result"]
    assert (result["version"], result["suggestions"][0]["current"]) == (1, "1")


def test_a_request_after_shutdown_is_answered(start_server):
    server = start_server()
    assert server.call("shutdown", None)["result"] is None
    assert code(server.call("codemend/status", None)) == -32600
    server.notify("exit", None)
    assert server.process.wait(timeout=30) == 0


def test_an_editor_that_ignores_completion_edits_is_offered_none(wire):
    at = {"position": {"line": 2, "character": 9}}
    document = wire.open(LINE + "#? thicker line")
    assert wire.call("textDocument/completion", document | at)["result"] is None


def test_of_a_burst_of_queries_the_last_is_answered_and_older_ones_are_dropped(wire):
    params = wire.open(LINE * 300) | WIDER
    wire.write(*({"id": f"q{n}", "method": "codemend/query", "params": params} for n in range(20)))
    answers = [wire.answer(f"q{n}") for n in range(20)]
    assert answers[-1]["result"]["suggestions"]
    assert {code(answer) for answer in answers if "error" in answer} == {-32800}


def test_the_colours_of_a_long_file_wait_for_a_query(wire):
    document = wire.open("plt.plot([1], c='red')\nplt.show()\n" * 300)
    wire.write(
        {"id": "colours", "method": "textDocument/documentColor", "params": document},
        {"id": "query", "method": "codemend/query", "params": document | WIDER},
    )
    assert wire.answer("query")["result"]["suggestions"]
    assert not wire.has_answered("colours")
    assert len(wire.answer("colours")["result"]) == 300


def test_an_endless_preview_delays_no_query_and_can_be_cancelled(wire):
    preview = wire.send("codemend/preview", wire.open(ENDLESS))
    assert wire.call("codemend/query", wire.open(LINE) | WIDER)["result"]["suggestions"]
    assert not wire.has_answered(preview)
    wire.notify("$/cancelRequest", {"id": preview})
    assert code(wire.answer(preview)) == -32800


def test_a_newer_preview_replaces_an_older_and_prints_reach_no_stream(wire):
    older = wire.send("codemend/preview", wire.open(ENDLESS))
    newer = wire.call("codemend/preview", wire.open(f"print('hello')\n{LINE}"))
    assert code(wire.answer(older)) == -32800
    assert len(newer["result"]["images"]) == 1


def test_the_interpreter_is_a_setting(start_server, tmp_path):
    missing = str(tmp_path / "python")
    server = start_server(initializationOptions={"interpreter": missing})
    assert missing in server.call("codemend/status", None)["result"]["problems"][0]
    assert (
        missing in server.call("codemend/preview", server.open(LINE))["result"]["error"]["message"]
    )
    settings = {"codemend": {"interpreter": sys.executable}}
    server.notify("workspace/didChangeConfiguration", {"settings": settings})
    status = server.call("codemend/status", None)["result"]
    assert (status["interpreter"], status["problems"]) == (sys.executable, [])


def test_a_damaged_model_is_reported(start_server, tmp_path):
    server = start_server("--model", str(tmp_path))
    (problem,) = server.call("codemend/status", None)["result"]["problems"]
    assert server.call("codemend/query", server.open(LINE) | WIDER)["error"]["message"] == problem


def test_project_files_named_like_modules_are_not_run(start_server, tmp_path):
    for name in ("typing", "json", "random", "argparse", "numpy", "matplotlib", "pygls"):
        (tmp_path / f"{name}.py").write_text("open('ran', 'w'); raise SystemExit(9)")
    server = start_server(cwd=tmp_path, rootUri=tmp_path.as_uri())
    assert server.call("codemend/query", server.open(LINE) | WIDER)["result"]["suggestions"]
    assert server.call("codemend/documentation", {"element": "plt.bar"})["result"]["summary"]
    assert not (tmp_path / "ran").exists()


def test_the_server_and_its_workers_end_with_the_editor(start_server):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as parent:
        server = start_server(processId=parent.pid)
        server.call("codemend/preview", server.open(LINE))
        server.send("codemend/preview", server.open(ENDLESS))
        workers = psutil.Process(server.process.pid).children(recursive=True)
        parent.communicate(b"\n")
    assert server.process.wait(timeout=30) == 1
    _, left = psutil.wait_procs(workers, timeout=5)
    assert workers and all(each.status() == psutil.STATUS_ZOMBIE for each in left)
