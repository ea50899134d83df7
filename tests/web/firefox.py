"""Drives headless Firefox through its Marionette protocol, because Debian has no geckodriver."""

import contextlib
import json
import pathlib
import socket
import subprocess
import tempfile

from browser import find_program
from daemons import wait_until

PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self.receive_message()
        self.send_command("NewSession")

    def receive_message(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def send_command(self, name, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{name}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive_message()
        assert not error, error
        return result.get("value") if result else None

    def run_script(self, script, *arguments):
        return self.send_command("ExecuteScript", script=script, args=arguments, sandbox=None)

    def click_element(self, selector):
        [element] = self.send_command("FindElement", using="css selector", value=selector).values()
        self.send_command("ElementClick", id=element)


@contextlib.contextmanager
def start_firefox():
    with tempfile.TemporaryDirectory() as directory:
        profile = pathlib.Path(directory)
        (profile / "user.js").write_text(
            "".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in PREFERENCES.items())
        )
        command = [find_program("firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile]
        with subprocess.Popen(command, env={"HOME": directory}, stdout=subprocess.DEVNULL) as process:
            try:
                port_file = profile / "MarionetteActivePort"
                port = wait_until(lambda: port_file.exists() and port_file.read_text())
                with socket.create_connection(("127.0.0.1", int(port)), timeout=120) as connection:
                    yield Firefox(connection.makefile("rwb"))
            finally:
                process.terminate()
