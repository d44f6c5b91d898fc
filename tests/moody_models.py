"""Runtimes for the models' process that fail on request."""

import os
import time


class Moody:
    rate = 8000

    def __init__(self, role, folder, device, language):
        if (folder / "unopenable").exists() or (device == "cuda" and (folder / "no cuda").exists()):
            os._exit(1)
        self.device = device

    def act(self, mood="well"):
        if mood == "crash":
            os._exit(1)
        if mood == "hang":
            time.sleep(600)
        if mood == "throw" or (mood == "greedy" and self.device == "cuda"):
            raise RuntimeError("In some kernel\nout of memory")
        return self.device

    def pid(self):
        return os.getpid()
