"""An agent that knows nothing of mem, and sends its whole history with every request.

Usage: agent.py BASE_URL TURNS RULE
"""

import json
import sys

from openai import OpenAI

base_url, turns, rule = sys.argv[1], int(sys.argv[2]), sys.argv[3]
client = OpenAI(base_url=base_url, api_key="key-of-the-agent", max_retries=0, timeout=600)
read_file = {
    "name": "read_file",
    "description": "Prints a file.",
    "parameters": {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]},
}
messages = [{"role": "system", "content": "You maintain a billing service."}]


def complete(streamed):
    # A dictionary goes out as it is, which spares the package a check of every message.
    request = {"model": "live", "messages": [], "max_tokens": 60, "extra_body": {"messages": messages}}
    request["stop"] = [". ", "\n\n"]  # A sentence will do, and a real model may be slow.
    request["tools"] = [{"type": "function", "function": read_file}]
    if not streamed:
        return client.chat.completions.create(**request).choices[0].message
    with client.chat.completions.stream(**request, stream_options={"include_usage": True}) as stream:
        for _ in stream:
            pass
        return stream.current_completion_snapshot.choices[0].message


replies = calls = 0
for turn in range(1, turns + 1):
    request = (
        f"Read src/step{turn}.py and tell me what step {turn} of the monthly billing run does. "
        "The finance team has asked which accounts it charges, in which order it takes them, "
        "and what happens to an account whose card is declined on the first attempt. One sentence is enough."
    )
    messages.append({"role": "user", "content": rule if turn == 5 else request})
    for _ in range(3):
        reply = complete(streamed=turn % 3 != 0)
        replies += 1
        messages.append({"role": "assistant", "content": reply.content or ""})
        if not reply.tool_calls:
            break
        messages[-1]["tool_calls"] = [
            {"id": c.id, "type": "function", "function": {"name": c.function.name, "arguments": c.function.arguments}}
            for c in reply.tool_calls
        ]
        for call in reply.tool_calls:
            calls += 1
            source = "".join(f"total += charge(account, item={n})\n" for n in range(turn % 20 + 1))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": source})
print(json.dumps({"replies": replies, "calls": calls, "last": messages[-1]["content"]}))
