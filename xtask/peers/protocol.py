"""How the benchmark talks to a Python peer: a line of JSON in, a line of JSON out."""

import faulthandler
import json
import sys
import time
from contextlib import redirect_stdout

# A peer that takes longer than this over one request has hung.
MOST_SECONDS = 600


def serve(answer):
    """Calls `answer` with the fields of each request, and prints what it returns."""
    for line in sys.stdin:
        faulthandler.dump_traceback_later(MOST_SECONDS, exit=True)
        with redirect_stdout(sys.stderr):
            reply = answer(**json.loads(line))
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(reply), flush=True)


def timed(work):
    """What `work` returns, and the seconds that it took."""
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start
