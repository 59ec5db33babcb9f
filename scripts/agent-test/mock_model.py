"""A model that calls a fixed list of tools, in Anthropic's and OpenAI's streaming formats."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
Call = tuple[str, Json]


class Model(ThreadingHTTPServer):
    def __init__(self, calls: list[Call]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.calls = calls
        self.url = f"http://127.0.0.1:{self.server_port}"
        # What the model was shown, by the number of calls that it had made.
        self.shown: dict[int, str] = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_call(self, request: Json) -> tuple[int, Call | None]:
        # A request with no tools is a side job, such as naming the session.
        if not request.get("tools"):
            return 0, None
        messages = request["messages"]
        turn = sum(message["role"] == "assistant" for message in messages)
        self.shown[turn] = json.dumps(messages, ensure_ascii=False)
        return turn, self.calls[turn] if turn < len(self.calls) else None


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        stream = openai if "chat/completions" in self.path else anthropic
        body = stream(*self.server.next_call(request)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


def anthropic(turn: int, call: Call | None) -> str:
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "Done."}
    if call:
        block = {
            "type": "tool_use",
            "id": f"toolu_{turn}",
            "name": call[0],
            "input": {},
        }
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {
        "id": f"msg_{turn}",
        "type": "message",
        "role": "assistant",
        "model": "mock",
    }
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    events: list[Json] = [
        {
            "type": "message_start",
            "message": {**message, "content": [], "usage": usage},
        },
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)


def openai(turn: int, call: Call | None) -> str:
    delta: Json = {"role": "assistant", "content": "Done."}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        use = {
            "index": 0,
            "id": f"call_{turn}",
            "type": "function",
            "function": function,
        }
        delta = {"role": "assistant", "tool_calls": [use]}
    choices = [
        {"index": 0, "delta": delta},
        {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"},
    ]
    chunks = [json.dumps({"id": f"chat_{turn}", "choices": [c]}) for c in choices]
    return "".join(f"data: {chunk}\n\n" for chunk in [*chunks, "[DONE]"])
