"""The solver's own process: SMT-LIB questions in and their replies out, as lines of JSON.

z3 can overrun its time-outs severalfold, and it turns Ctrl-C into "unknown". A process can always be stopped.
This file runs as a script, and imports nothing of the package, so that it starts quickly.
"""

import json
import os
import signal
import sys
import threading
from queue import SimpleQueue


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    import z3

    requests: SimpleQueue[tuple[list[str], str]] = SimpleQueue()

    def listen() -> None:
        for line in sys.stdin:
            requests.put(json.loads(line))
        os._exit(0)  # The parent has gone, perhaps in the middle of a check.

    threading.Thread(target=listen, daemon=True).start()
    z3.set_param("ctrl_c", False)
    context = z3.Context()

    def reply_to(commands: str) -> str:
        try:
            return str(z3.Z3_eval_smtlib2_string(context.ref(), commands)).strip()
        except z3.Z3Exception as error:
            return f"(error {error})"

    while True:
        questions, if_sat = requests.get()
        replies = (reply_to(if_sat) if if_sat and reply == "sat" else reply for reply in map(reply_to, questions))
        print(json.dumps(list(replies)), flush=True)


if __name__ == "__main__":
    serve()
