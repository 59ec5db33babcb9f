"""One answer of the mock model, in the streaming format of each provider."""

import json
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]
Call = tuple[str, Json]


@dataclass
class Answer:
    number: int
    text: str
    call: Call | None = None
    # The size that is reported for the request. A large one makes a client compact.
    tokens: int = 1


def named_events(events: list[Json]) -> str:
    return "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)


def anthropic(answer: Answer) -> str:
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": answer.text}
    if answer.call:
        name, arguments = answer.call
        block = {
            "type": "tool_use",
            "id": f"toolu_{answer.number}",
            "name": name,
            "input": {},
        }
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    usage = {"input_tokens": answer.tokens, "output_tokens": 1}
    message = {
        "id": f"msg_{answer.number}",
        "type": "message",
        "role": "assistant",
        "model": "mock",
        "content": [],
        "usage": usage,
    }
    stop = {"stop_reason": "tool_use" if answer.call else "end_turn"}
    return named_events(
        [
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": stop, "usage": usage},
            {"type": "message_stop"},
        ]
    )


def openai_chat(answer: Answer) -> str:
    delta: Json = {"role": "assistant", "content": answer.text}
    if answer.call:
        function = {"name": answer.call[0], "arguments": json.dumps(answer.call[1])}
        use = {
            "index": 0,
            "id": f"call_{answer.number}",
            "type": "function",
            "function": function,
        }
        delta = {"role": "assistant", "tool_calls": [use]}
    end = {
        "index": 0,
        "delta": {},
        "finish_reason": "tool_calls" if answer.call else "stop",
    }
    usage = {
        "prompt_tokens": answer.tokens,
        "completion_tokens": 1,
        "total_tokens": answer.tokens + 1,
    }
    parts: list[Json] = [
        {"choices": [{"index": 0, "delta": delta}]},
        {"choices": [end], "usage": usage},
    ]
    head = {
        "id": f"chat_{answer.number}",
        "object": "chat.completion.chunk",
        "created": 1,
        "model": "mock",
    }
    chunks = [json.dumps(head | part) for part in parts]
    return "".join(f"data: {chunk}\n\n" for chunk in [*chunks, "[DONE]"])


def openai_responses(answer: Answer) -> str:
    content = [{"type": "output_text", "text": answer.text}]
    item: Json = {"type": "message", "role": "assistant", "content": content}
    if answer.call:
        namespace, _, name = answer.call[0].rpartition(".")
        item = {
            "type": "function_call",
            "call_id": f"call_{answer.number}",
            "name": name,
            "arguments": json.dumps(answer.call[1]),
        }
        if namespace:
            item["namespace"] = namespace
    usage = {
        "input_tokens": answer.tokens,
        "output_tokens": 1,
        "total_tokens": answer.tokens + 1,
    }
    response = {"id": f"resp_{answer.number}", "usage": usage}
    return named_events(
        [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response},
        ]
    )


def gemini(answer: Answer) -> str:
    part: Json = {"text": answer.text}
    if answer.call:
        part = {"functionCall": {"name": answer.call[0], "args": answer.call[1]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": answer.tokens, "totalTokenCount": answer.tokens + 1}
    return (
        f"data: {json.dumps({'candidates': [candidate], 'usageMetadata': usage})}\n\n"
    )
