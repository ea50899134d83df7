"""The controls that inspect a result: the buffers at the peak, the zoom, the IR after each pass, and the check."""

from selenium.webdriver.common.keys import Keys

from daemons import wait_until
from fixture import CONFLICT, EXAMPLES, PageTest, daemon, page


class Inspection(PageTest):
    def test_the_buffers_at_the_peak_are_listed_for_mouse_and_keyboard(self):
        text = (EXAMPLES / "layers.mlir").read_text()
        buffers = daemon.post_json({"module": text, "pipeline": "upstream"}).json["report"]["buffers"]
        at_peak = sorted((buffer for buffer in buffers if buffer["live_at_peak"]), key=lambda buffer: -buffer["bytes"])
        locations = [f"{buffer['line']}:{buffer['column']}" for buffer in at_peak]
        page.compile(text)
        self.assertEqual(page.get_texts("#peak-buffers .location"), locations)
        page.find("#peak-buffers .row").click()
        self.assertIn(locations[0], page.get_text("#buffer"))
        page.press(Keys.END, Keys.ENTER)
        self.assertIn(locations[-1], page.get_text("#buffer"))

    def test_zooming_keeps_the_point_under_the_cursor(self):
        page.compile((EXAMPLES / "layers.mlir").read_text())
        get_peak_x = "return document.querySelector('circle.peak').cx.baseVal.value"
        x = page.run(get_peak_x)
        for _ in range(3):
            ticks = page.run("return document.querySelector('#drawing').innerHTML")
            page.run(
                """const plot = document.querySelector('#plot');
                const clientX = plot.getBoundingClientRect().left + arguments[0];
                for (let i = 0; i < 3; i++) plot.dispatchEvent(new WheelEvent('wheel', {clientX, deltaY: -30}))""",
                x,
            )
            wait_until(lambda: page.run("return document.querySelector('#drawing').innerHTML") != ticks)
            self.assertAlmostEqual(page.run(get_peak_x), x, delta=2)

    def test_the_output_steps_through_the_ir_after_each_pass(self):
        dumps = daemon.post_json({"module": CONFLICT, "print_ir_after": "all"}).json["ir_dumps"]
        page.compile(CONFLICT, "default")
        page.find("#show-passes").click()
        page.wait_for_compile()
        self.assertEqual(len(page.get_texts("#pass option")), len(dumps) + 1)
        for dump in reversed(dumps):
            page.find("#previous-pass").click()
            self.assertIn(dump["pass"], page.get_text("#pass :checked"))
            self.assertEqual(page.get_content("output"), dump["module"])
        page.find("#show-passes").click()
        page.wait_for_compile()
        self.assert_shows(CONFLICT, "default")

    def test_the_check_says_what_it_checked(self):
        unknown_op = 'func.func @main() { "my.op"() : () -> () return }'
        for text, title, detail in (CONFLICT, "Passed", "memory safety"), (unknown_op, "Not checked", "my.op"):
            page.compile(text)
            page.find("#check").click()
            wait_until(lambda: page.get_text("#check-title") == title)
            self.assertIn(detail, page.get_text("#check-details"))
            page.find("#check-dialog button").click()
