"""A model that makes a fixed list of tool calls, and keeps what it was shown after each."""

import json
import os
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import wire_formats
from wire_formats import Answer, Call, Json

# The two prompts, by which a request is known as the main agent's or the subagent's.
MAIN_TASK = "Tend the services."
SUBTASK = "Look at the delegated file."
# What the clients say when they ask for a summary of the conversation.
SUMMARY_REQUESTS = [
    "create a detailed summary of",
    "CONTEXT CHECKPOINT COMPACTION",
]
FULL_CONTEXT_TOKENS = 990_000
SUBAGENT_TIMEOUT = 120


@dataclass
class Step:
    """One tool call, or the end of a turn, and what it must and must not bring to the model."""

    claim: str
    call: Call | None
    hears: str = ""
    never_hears: str = ""
    fills_context: bool = False
    waits_for_subagent: bool = False


@dataclass
class Conversation:
    steps: list[Step]
    # The request before each step, and the one after the last.
    shown: list[str] = field(default_factory=list)
    has_ended: threading.Event = field(default_factory=threading.Event)

    def results(self) -> dict[str, bool]:
        results = {}
        for index, step in enumerate(self.steps):
            if not step.claim:
                continue
            if index + 1 >= len(self.shown):
                results[f"{step.claim} (not reached)"] = False
                continue
            before, after = self.shown[index : index + 2]
            text = step.hears or step.never_hears
            added = after.count(text) - before.count(text)
            results[step.claim] = added == (1 if step.hears else 0)
        return results


class Model(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.main = Conversation([])
        self.subagent = Conversation([])
        self.requests = 0
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, request: Json) -> Answer:
        self.requests += 1
        text = json.dumps(request, ensure_ascii=False)
        if log := os.environ.get("AGENT_TEST_LOG"):
            with open(log, "a", encoding="utf-8") as file:
                print(text, file=file)
        # A request with no tools is a side job, such as a title or a summary.
        if not request.get("tools") or any(ask in text for ask in SUMMARY_REQUESTS):
            return Answer(self.requests, f"<summary>{MAIN_TASK}</summary>")
        is_subagent = SUBTASK in text and MAIN_TASK not in text
        conversation = self.subagent if is_subagent else self.main
        index = len(conversation.shown)
        conversation.shown.append(text)
        if index + 1 >= len(conversation.steps):
            conversation.has_ended.set()
        if index >= len(conversation.steps):
            return Answer(self.requests, "Done.")
        step = conversation.steps[index]
        if step.waits_for_subagent:
            self.subagent.has_ended.wait(SUBAGENT_TIMEOUT)
        tokens = FULL_CONTEXT_TOKENS if step.fills_context else 1
        return Answer(self.requests, "Done.", step.call, tokens)


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        formats = {
            "/messages": wire_formats.anthropic,
            "/chat/completions": wire_formats.openai_chat,
            "/responses": wire_formats.openai_responses,
            ":streamGenerateContent": wire_formats.gemini,
        }
        path = self.path.partition("?")[0]
        stream = next((formats[end] for end in formats if path.endswith(end)), None)
        if stream is None:
            self.send_error(404)
            return
        body = stream(self.server.answer(request)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass
