"""The page's main path in Firefox."""

from daemons import ServiceTest, wait_until
from firefox import start_firefox
from fixture import CONFLICT, daemon

SOURCE = "document.querySelector('#source .CodeMirror').CodeMirror"
OUTPUT = "document.querySelector('#output .CodeMirror').CodeMirror"


class MainPath(ServiceTest):
    def test_edit_compile_explain_reload_and_share(self):
        firefox = self.enterContext(start_firefox())
        expected = daemon.post_json({"module": CONFLICT, "pipeline": "upstream"}).json["module"]

        def wait_for_output():
            wait_until(lambda: firefox.run_script("return document.body.dataset.state") == "done")
            return firefox.run_script(f"return {OUTPUT}.getValue()")

        firefox.send_command("Navigate", url=daemon.url)
        self.assertIn("memref", wait_for_output())
        firefox.run_script(f"{SOURCE}.setValue(arguments[0])", CONFLICT)
        firefox.click_element("#pipeline [value=upstream]")
        self.assertEqual(wait_for_output(), expected)
        firefox.click_element("#copies .row")
        self.assertEqual(
            firefox.run_script("return document.querySelector('.marked.read').textContent"), "tensor.extract"
        )
        self.assertEqual(firefox.run_script("return document.querySelectorAll('#plot .band').length"), 1)

        firefox.send_command("Refresh")
        self.assertEqual(wait_for_output(), expected)

        firefox.click_element("#share")
        link = wait_until(lambda: firefox.run_script("return document.querySelector('#link').value"))
        firefox.send_command("Navigate", url=daemon.url + "/healthz")
        firefox.run_script("sessionStorage.clear()")
        firefox.send_command("Navigate", url=link)
        self.assertEqual(wait_for_output(), expected)
