"""Stands between an editor and the server in the editors' tests: relay.py LOG PROGRAM ARGUMENT...

It writes each of CodeMend's own requests to LOG, as a line of JSON. And since the tests must hold
for any model, a request that ends in one of ENDINGS is answered without those words, and its rows
are changed as the table says. While the file LOG.hold exists, the server's answers wait.
"""

import json
import subprocess
import sys
import threading
import time
from pathlib import Path

UNHEARD = "with a cherry on top"
ENDINGS = {
    UNHEARD: {"unread": [UNHEARD], "data": {"table": "df", "columns": ["Month", "Sales"]}},
    "or whatever": {"score": 0.1},
}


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
    changes = {}

    def to_server(message):
        if not message.get("method", "").startswith("codemend/"):
            return
        with Path(log).open("a") as file:
            print(json.dumps({"method": message["method"], **message["params"]}), file=file)
        for ending, change in ENDINGS.items():
            if message["params"].get("query", "").endswith(ending):
                message["params"]["query"] = message["params"]["query"].removesuffix(ending)
                changes[message["id"]] = change

    def to_editor(message):
        while Path(f"{log}.hold").exists():
            time.sleep(0.05)
        if "result" in message and message["id"] in changes:
            for row in message["result"].get("suggestions", ()):
                row.update(changes[message["id"]])

    ways = (open(0, "rb"), server.stdin, to_server)  # noqa: SIM115 - sys.stdin would block the exit
    threading.Thread(target=forward, args=ways, daemon=True).start()
    forward(server.stdout, sys.stdout.buffer, to_editor)
    return server.wait()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
