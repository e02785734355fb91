"""Drives a stock Firefox, which Playwright cannot."""

import contextlib
import json
import socket
import subprocess

from tests.browser.conftest import FIREFOX, keep_firefox_local
from tests.support import free_address, wait_for

CONTROL = "\ue009"


class Marionette:
    """Firefox's own remote protocol, whose messages are JSON after its length and a colon."""

    def __init__(self, port):
        self.stream = socket.create_connection(("127.0.0.1", port), timeout=120).makefile("rwb")
        self.receive()
        self.call("NewSession")

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1), b":"))
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error
        return result

    def evaluate(self, expression):
        return self.call("ExecuteScript", script=f"return {expression}")["value"]

    def press_with_control(self, key):
        steps = ("keyDown", CONTROL), ("keyDown", key), ("keyUp", key), ("keyUp", CONTROL)
        actions = [{"type": kind, "value": value} for kind, value in steps]
        self.call("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def firefox_at(url, profile):
    port = int(free_address().partition(":")[2])
    keep_firefox_local(profile, url, {"marionette.port": port})
    command = [FIREFOX, "--headless", "--no-remote", "--marionette", "--profile", profile]
    with subprocess.Popen(command) as process:
        try:
            wait_for(lambda: is_open(port))
            firefox = Marionette(port)
            firefox.call("Navigate", url=url)
            yield firefox
        finally:
            process.terminate()
