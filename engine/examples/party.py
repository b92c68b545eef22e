"""The C API from Python. Run as: python3 party.py [path of libpartylog.so.0]"""

from __future__ import annotations

import ctypes
import json
import sys
import time
from ctypes import POINTER, byref, c_char_p, c_int64, c_void_p
from typing import Any, Callable

Json = dict[str, Any]
AGAIN = 1

library = ctypes.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libpartylog.so.0")
Text = POINTER(c_char_p)
library.partylog_open.argtypes = [c_char_p, c_char_p, POINTER(c_void_p), Text]
library.partylog_apply.argtypes = [c_void_p, c_char_p, Text]
library.partylog_submit.argtypes = [c_void_p, c_char_p, c_int64, Text]
library.partylog_poll.argtypes = [c_void_p, Text]
library.partylog_tick.argtypes = [c_void_p, c_int64, Text]
library.partylog_same_party.argtypes = [c_void_p, c_char_p, c_char_p]
library.partylog_close.argtypes = [POINTER(c_void_p), Text]
library.partylog_free.argtypes = [c_char_p]
library.partylog_free.restype = None


def call(function: Callable[..., int], *arguments: object) -> tuple[int, Any]:
    """The status, and the answer if there is one. Raises the message of a failure."""
    text = c_char_p()
    status = function(*arguments, byref(text))
    copy = text.value
    library.partylog_free(text)
    if status < 0:
        raise RuntimeError((copy or b"out of memory").decode(errors="replace"))
    return status, json.loads(copy) if copy else None


class Engine:
    def __init__(self, directory: str, **options: object) -> None:
        self.engine = c_void_p()
        call(library.partylog_open, directory.encode(), json.dumps(options).encode(), byref(self.engine))

    def apply(self, line: Json) -> Json:
        status, answer = call(library.partylog_apply, self.engine, json.dumps(line).encode())
        if status == AGAIN:
            raise RuntimeError("too much is waiting to be polled")
        return answer

    def submit(self, line: Json, tag: int = 0) -> bool:
        return call(library.partylog_submit, self.engine, json.dumps(line).encode(), tag)[0] != AGAIN

    def frame(self) -> list[Json]:
        call(library.partylog_tick, self.engine, 500)
        return call(library.partylog_poll, self.engine)[1] or []

    def same_party(self, player: str, other: str) -> bool:
        return library.partylog_same_party(self.engine, player.encode(), other.encode()) == 1

    def close(self) -> list[Json]:
        return call(library.partylog_close, byref(self.engine))[1] or []


def main() -> None:
    engine = Engine("parties", rules={"max_size": 6})
    engine.apply({"do": "connect", "actor": "alice"})
    engine.apply({"do": "connect", "actor": "bob"})
    engine.submit({"do": "invite", "actor": "alice", "target": "bob"}, tag=1)
    engine.submit({"do": "accept", "actor": "bob", "from": "alice"}, tag=2)

    unanswered = {1, 2}
    while unanswered:
        time.sleep(1 / 60)
        for message in engine.frame():
            if "push" in message:
                print(f"to {message['push']['to']}: {message['push']['type']}")
            if "answer" in message:
                print(f"line {message['tag']}: {message['answer'].get('message', 'ok')}")
                unanswered.remove(message["tag"])
    print("same party:", engine.same_party("alice", "bob"))
    engine.close()


if __name__ == "__main__":
    main()
