"""The daemon and the Chromium tab that the page's tests share. A test also fails on an exception or a CSP violation."""

import atexit
import contextlib

from selenium.webdriver.common.keys import Keys

from browser import Page
from daemons import ROOT, Daemon, ServiceTest

EXAMPLES = ROOT / "clients/web/examples"
PIPELINES = ["upstream", "default", "compact"]

CONFLICT = """\
func.func @f(%old: tensor<8xf32>, %x: f32, %i: index) -> (tensor<8xf32>, f32) {
  %new = tensor.insert %x into %old[%i]
           : tensor<8xf32>
  %kept = tensor.extract %old[%i] : tensor<8xf32>
  return %new, %kept : tensor<8xf32>, f32
}
"""


def build_conflicts(*sizes):
    """For each size, a function of six lines that copies that many floats."""
    return "".join(CONFLICT.replace("@f", f"@f{index}").replace("<8x", f"<{size}x") for index, size in enumerate(sizes))


resources = contextlib.ExitStack()
daemon = resources.enter_context(Daemon(pipelines={"tidy": "canonicalize,cse"}))
page = resources.enter_context(Page())
atexit.register(resources.close)


class PageTest(ServiceTest):
    def setUp(self):
        page.open(daemon)

    def tearDown(self):
        self.assertEqual(page.get_console_errors(), [])

    def assert_shows(self, text, pipeline):
        expected = daemon.post_json({"module": text, "pipeline": pipeline}).json["module"]
        self.assertEqual(page.get_content("output"), expected)

    def get_row_statistics(self, row):
        return page.get_texts(f"#statistics tr:nth-child({row + 1}) td")

    def tab_to(self, selector):
        for _ in range(40):
            page.press(Keys.TAB)
            if page.has_focus(selector):
                return
        self.fail(f"Tab never reaches {selector}")
