"""Datasette at its fastest, in two processes: `python -m tests.benchmarks.reads_peer FILE PORT`."""

import os
import socket
import sys

import uvicorn
from datasette.app import Datasette

if __name__ == "__main__":
    path, port = sys.argv[1:]
    # uvicorn's own --workers loses TCP_NODELAY, and with it 40 ms a request.
    os.fork()
    listener = socket.create_server(("127.0.0.1", int(port)), reuse_port=True)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    app = Datasette(immutables=[path], settings={"suggest_facets": False}).app()
    print("Listening", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="error", access_log=False)).run([listener])
