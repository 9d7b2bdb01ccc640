"""An OpenAI-compatible endpoint on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Llm(ThreadingHTTPServer):
    """`reply(comment, request)` gives the answer's text, or a status with headers and a body."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.requests = f"http://127.0.0.1:{self.server_port}/v1", []
        self.reply = lambda comment, request: json.dumps({"label": "70" if "바보" in comment else "00"})
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def comments(self):
        return [json.loads(request["messages"][1]["content"])["comment"] for request in self.requests]

    def close(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"headers": dict(self.headers), "path": self.path})
        reply = self.server.reply(json.loads(request["messages"][1]["content"])["comment"], request)
        if isinstance(reply, str):
            reply = 200, {}, {"choices": [{"message": {"content": reply}, "finish_reason": "stop"}]}
        status, headers, body = *reply[:2], json.dumps(reply[2]).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
