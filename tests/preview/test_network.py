import ssl

import pytest
import trustme

CLIENTS = """import asyncio, http.client, socket, ssl
def request(method, body=None, **headers):
    client = CONNECTION
    client.request(method, '/', body, headers)
    return client.getresponse().read()
async def streamed(data):
    reader, writer = await asyncio.open_connection('127.0.0.1', PORT, ssl=CONTEXT)
    writer.write(data)
    await writer.drain()
    return (await reader.read(99))[-1:]
"""
LINE = CLIENTS.count("\n") + 2


@pytest.fixture(params=["plain", "tls"])
def clients(request, mock_server):
    connection, context = "http.client.HTTPConnection('127.0.0.1', PORT)", "None"
    if request.param == "tls":
        authority, serving = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1").configure_cert(serving)
        accept = mock_server.get_request
        mock_server.get_request = lambda: (serving.wrap_socket(accept()[0], server_side=True), None)
        context = f"ssl.create_default_context(cadata={authority.cert_pem.bytes().decode()!r})"
        connection = f"http.client.HTTPSConnection('127.0.0.1', PORT, context={context})"
    code = CLIENTS.replace("CONNECTION", connection).replace("CONTEXT", context)
    return code.replace("PORT)", f"{mock_server.port})").replace("PORT,", f"{mock_server.port},")


def test_downloads_go_through_and_are_made_again_each_time(says, clients):
    code = clients + "data = request('GET')\nplt.plot([1])"
    assert [says(code, "data") for _ in range(2)] == ["b'1'", "b'2'"]
    assert says(clients, r"asyncio.run(streamed(b'GET / HTTP/1.1\r\nHost: a\r\n\r\n'))") == "b'3'"


@pytest.mark.parametrize(
    ("code", "what"),
    [
        ("request('POST', 'a')", "this POST request"),
        ("request('GET', 'a body')", "this GET request"),
        ("request('GET', **{'X-HTTP-Method-Override': 'DELETE'})", "this GET request"),
        (r"asyncio.run(streamed(b'GET key\r\nFLUSHALL\r\n'))", "data"),
    ],
)
def test_nothing_else_is_sent(draw, clients, mock_server, code, what):
    rendering = draw(clients + code)
    assert rendering.held_back[0].message.startswith(f"A preview does not send {what} to a server")
    assert rendering.problem.kind == "held"
    assert mock_server.received == []


def test_a_refusal_that_the_script_catches_is_reported_also_from_a_checkpoint(draw, mock_server):
    code = f"""import socket
try:
    socket.create_connection(('127.0.0.1', {mock_server.port})).sendall(b'delete')
except OSError:
    pass
plt.plot([0])"""
    first, moved = draw(code), draw("# a remark\n" + code, code)
    assert (first.failure, len(first.pictures)) == (None, 1)
    assert (first.problem.line, moved.problem.line) == (4, 5)
    assert mock_server.received == []


def test_native_code_cannot_connect(witnessed, draw, mock_server):
    code = f"""import ctypes, socket
def load():
    libc, address = ctypes.CDLL(None), b'\\2\\0' + ({mock_server.port}).to_bytes(2, 'big')
    line = libc.socket(2, 1, 0)
    libc.connect(line, address + socket.inet_aton('127.0.0.1') + bytes(8), 16)
    libc.write(line, b'delete', 6)
load()"""
    (held,) = draw(code).held_back
    assert f"connect to a server (port {mock_server.port})" in held.message
    assert held.line == 6
    assert mock_server.received == []


def test_names_are_looked_up_and_the_scripts_own_sockets_work(draw):
    code = "import socket\nsocket.getaddrinfo('localhost', 80)\n"
    code += "a, b = socket.socketpair(); a.send(b'x'); assert b.recv(1) == b'x'"
    assert draw(code).problem is None
