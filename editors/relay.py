"""Stands between an editor and the server in the editors' tests: relay.py LOG PROGRAM ARGUMENT...

It writes each of CodeMend's own requests to LOG, as a line of JSON. And since the tests must hold
for any model, a request that ends in UNHEARD is answered without those words, and its rows say
that they were not read.
"""

import json
import subprocess
import sys
import threading
from pathlib import Path

UNHEARD = "with a cherry on top"
DATA = {"table": "df", "columns": ["Month", "Sales"]}


def forward(source, sink, change):
    while header := source.readline():
        length = int(header.partition(b":")[2])
        while source.readline().strip():
            pass
        message = json.loads(source.read(length))
        change(message)
        body = json.dumps(message).encode()
        sink.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        sink.flush()
    sink.close()


def main(log, *command):
    server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    shortened = set()

    def to_server(message):
        if not message.get("method", "").startswith("codemend/"):
            return
        with Path(log).open("a") as file:
            print(json.dumps({"method": message["method"], **message["params"]}), file=file)
        if message["params"].get("query", "").endswith(UNHEARD):
            message["params"]["query"] = message["params"]["query"].removesuffix(UNHEARD)
            shortened.add(message["id"])

    def to_editor(message):
        if "result" in message and message["id"] in shortened:
            for row in message["result"].get("suggestions", ()):
                row.update(unread=[UNHEARD], data=DATA)

    ways = (open(0, "rb"), server.stdin, to_server)  # noqa: SIM115 - sys.stdin would block the exit
    threading.Thread(target=forward, args=ways, daemon=True).start()
    forward(server.stdout, sys.stdout.buffer, to_editor)
    return server.wait()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
