"""A command in a pseudo-terminal, for answering its prompts."""

import os
import pty
import subprocess
import threading
from contextlib import suppress

from tests.stand_ins.deployment import PROGRAM
from tests.stand_ins.loopback import until


class Terminal:
    def __init__(self, deployment, *args):
        self._ours, theirs = pty.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        self.process = deployment.processes["terminal"] = subprocess.Popen(
            [PROGRAM, *args], env=deployment.env, cwd=deployment.folder, start_new_session=True, **streams
        )
        os.close(theirs)
        self._output, self._seen = b"", 0
        threading.Thread(target=self._read, daemon=True).start()

    @property
    def screen(self):
        return self._output.decode(errors="replace")

    def _read(self):
        with suppress(OSError):
            while chunk := os.read(self._ours, 4096):
                self._output += chunk

    def answer(self, prompt, typed):
        until(lambda: prompt in self.screen[self._seen :], 60)
        self._seen = len(self.screen)
        os.write(self._ours, f"{typed}\n".encode())
