"""Drives the page in headless Chromium, against a real daemon on loopback."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from daemons import wait_until

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--window-size=1440,1000",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def find_program(name):
    path = shutil.which(name)
    if not path:
        raise FileNotFoundError(f"{name} is not on PATH; scripts/install-deps test installs it")
    return path


class Page:
    """One browser tab. Editors are named by their ids, `source` and `output`, and lines count from 1."""

    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = find_program("chromium")
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=Service(find_program("chromedriver")), options=options)
        self.run = self.driver.execute_script

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.driver.quit()

    def open(self, daemon):
        """Opens the page as on a first visit."""
        self.driver.get(daemon.url + "/healthz")
        self.run("sessionStorage.clear(); localStorage.clear()")
        self.driver.get_log("browser")
        self.driver.get(daemon.url)
        return self.wait_for_compile()

    def resize(self, width, height):
        self.driver.execute_cdp_cmd(
            "Emulation.setDeviceMetricsOverride",
            {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False},
        )

    def set_download_directory(self, directory):
        self.driver.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(directory)}
        )

    def reload(self):
        self.driver.refresh()
        return self.wait_for_compile()

    def wait_for_compile(self):
        """Waits until the latest compile is displayed, and returns `done` or `failed`."""
        return wait_until(
            lambda: self.run(
                "const {state} = document.body.dataset; return ['done', 'failed'].includes(state) && state"
            )
        )

    def get_console_errors(self):
        """Exceptions, violations of the content security policy and missing files. Excludes rejected requests."""
        return [
            entry["message"]
            for entry in self.driver.get_log("browser")
            if not (entry["source"] == "network" and "/v1/" in entry["message"])
        ]

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def get_texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)", selector)

    def get_text(self, selector):
        return "".join(self.get_texts(selector))

    def has_focus(self, selector):
        return self.run("return document.activeElement.matches(arguments[0])", selector)

    def press(self, *keys, modifier=None):
        actions = ActionChains(self.driver)
        if modifier:
            actions.key_down(modifier).send_keys(*keys).key_up(modifier).perform()
        else:
            actions.send_keys(*keys).perform()

    def choose(self, selector, value):
        Select(self.find(selector)).select_by_value(value)

    def run_in_editor(self, name, script, *arguments):
        return self.run(
            f"const editor = document.querySelector('#{name} .CodeMirror').CodeMirror; {script}", *arguments
        )

    def get_content(self, name):
        return self.run_in_editor(name, "return editor.getValue()")

    def put_cursor(self, name, line, column=0):
        self.run_in_editor(name, "editor.focus(); editor.setCursor(arguments[0] - 1, arguments[1])", line, column)

    def get_linked_lines(self, name):
        return self.run_in_editor(
            name,
            """const lines = [];
            editor.eachLine(line => { if (line.bgClass === 'linked') lines.push(line.text.trim()); });
            return lines""",
        )

    def get_marks(self):
        """The marks in the source, as {kind: [line, text]}."""
        return self.run_in_editor(
            "source",
            """return Object.fromEntries(editor.getAllMarks()
            .filter(mark => mark.className.startsWith('marked '))
            .map(mark => [mark.className.slice('marked '.length), mark.find()])
            .map(([kind, {from, to}]) => [kind, [from.line + 1, editor.getRange(from, to)]]))""",
        )

    def compile(self, text, pipeline="upstream"):
        self.choose("#pipeline", pipeline)
        self.run_in_editor("source", "editor.setValue(arguments[0])", text)
        return self.wait_for_compile()

    def wait_for_file(self, name):
        wait_until(lambda: self.get_text("#filename") == name)
        return self.wait_for_compile()

    def open_file(self, path):
        self.find("#file").send_keys(str(path))
        return self.wait_for_file(path.name)

    def drop(self, name, text, repeats=1):
        self.run(
            """const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([arguments[1].repeat(arguments[2])], arguments[0]));
            document.querySelector('#source .CodeMirror-scroll').dispatchEvent(
                new DragEvent('drop', {dataTransfer, bubbles: true, cancelable: true}))""",
            name,
            text,
            repeats,
        )
