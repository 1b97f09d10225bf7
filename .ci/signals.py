"""Checks that a signal to a launcher ends its server too, and is reported: signals.py COMMAND..."""

import select
import signal
import sys
from subprocess import PIPE, Popen


def check(command: list[str], sent: signal.Signals) -> None:
    with Popen(command, stdin=PIPE, stdout=PIPE, bufsize=0) as launcher:
        assert launcher.stdin and launcher.stdout
        launcher.stdin.write(b'{"jsonrpc":"2.0","id":1,"method":"ping"}\n')
        assert b'"result"' in launcher.stdout.readline(), "the server did not answer"
        launcher.send_signal(sent)
        assert launcher.wait(10) == -sent, f"{sent.name} gave the exit code {launcher.returncode}"
        # A server that lived on would hold the pipe open, since its input has not ended.
        readable, _, _ = select.select([launcher.stdout], [], [], 10)
        assert readable and not launcher.stdout.read(), f"the server outlived {sent.name}"
    print(f"{sent.name} ended both.")


if __name__ == "__main__":
    for each in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        check(sys.argv[1:], each)
