"""The web page tested end to end."""

import json
import subprocess

from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys

from daemons import ROOT, TOKEN, Daemon, ServiceTest, wait_until
from fixture import CONFLICT, EXAMPLES, PIPELINES, PageTest, build_conflicts, daemon, page


class Input(PageTest):
    def test_every_example_is_listed_and_compiles_with_every_pipeline(self):
        listed = page.run("return [...document.querySelector('#example').options].map(option => option.value)")
        self.assertCountEqual(filter(None, listed), [path.name for path in EXAMPLES.iterdir()])
        for path in EXAMPLES.iterdir():
            page.choose("#example", path.name)
            self.assertEqual(page.wait_for_file(path.name), "done")
            self.assert_shows(path.read_text(), "default")
            self.assertEqual(page.get_texts("#statistics .failed, #diagnostics li"), [], path.name)

    def test_no_external_resource_is_loaded(self):
        urls = page.run("return performance.getEntriesByType('resource').map(entry => entry.name)")
        self.assertIn(daemon.url + "/codemirror/lib/codemirror.js", urls)
        self.assertEqual([url for url in urls if not url.startswith(daemon.url + "/")], [])

    def test_a_dropped_file_replaces_the_source_and_persists_across_a_reload(self):
        page.drop("dropped.mlir", CONFLICT)
        page.wait_for_file("dropped.mlir")
        self.assert_shows(CONFLICT, "default")
        page.driver.refresh()
        page.wait_for_file("dropped.mlir")
        self.assertEqual(page.get_content("source"), CONFLICT)

    def test_the_output_downloads(self):
        directory = self.make_directory()
        page.set_download_directory(directory)
        page.find("#download").click()
        saved = directory / "bufferized.mlir"
        wait_until(lambda: saved.exists() and saved.read_text() == page.get_content("output"))

    def test_a_huge_file_is_rejected(self):
        before = page.get_content("source")
        page.drop("huge.mlir", " " * 1024, repeats=65 * 1024)
        self.assertIn("huge.mlir is over the page's limit", page.get_text("#notice"))
        self.assertEqual(page.get_content("source"), before)

    def test_a_json_module(self):
        path = self.make_directory() / "module.json"
        module = daemon.post_json({"module": CONFLICT, "pipeline": "none", "output": "json"}).json["module"]
        path.write_text(json.dumps(module))
        page.choose("#pipeline", "upstream")
        self.assertEqual(page.open_file(path), "done")
        self.assert_shows(CONFLICT, "upstream")
        page.find("#copies .row").click()
        self.assertRegex(page.get_text(".sites .write"), r"^write /\w+")

    def test_the_parts_of_a_split_file_compile_separately(self):
        page.compile(CONFLICT + "// -----\nbroken\n// -----\n" + CONFLICT.replace("<8x", "<16x"))
        self.assertEqual(page.get_marks(), {"error": [8, "broken"]})
        self.assertEqual(page.get_texts("#copies .size"), ["64 B", "32 B"])
        self.assertEqual([self.get_row_statistics(3)[0], self.get_row_statistics(4)[0]], ["96 B", "64 B"])
        page.put_cursor("source", 13)
        self.assertEqual(page.get_linked_lines("output"), [page.get_content("output").splitlines()[-5].strip()])
        self.assertRegex(page.get_linked_lines("output")[0], "memref.load .*memref<16xf32")

    def test_named_and_written_pipelines(self):
        self.assertIn("tidy", page.get_texts("#pipeline option"))
        page.compile(CONFLICT, "tidy")
        self.assert_shows(CONFLICT, "tidy")
        self.assertEqual(page.get_texts("#statistics button"), PIPELINES + ["yours"])
        page.choose("#pipeline", "")
        page.find("#passes").send_keys(",nonsense")
        self.assertEqual(page.wait_for_compile(), "failed")
        self.assertIn("nonsense", page.get_text("#diagnostics"))


class Editing(PageTest):
    def test_an_error_is_shown_inline_and_cleared_when_fixed(self):
        page.compile(CONFLICT)
        page.put_cursor("source", 4, len("  %kept = tensor.extract %old"))
        page.press("er")
        self.assertEqual(page.wait_for_compile(), "failed")
        self.assertEqual(page.get_marks(), {"error": [4, "%older"]})
        self.assertEqual(page.get_text("#output-note"), "out of date")
        self.assertEqual(page.get_linked_lines("output"), [])
        page.press(Keys.BACKSPACE * 2)
        self.assertEqual(page.wait_for_compile(), "done")
        self.assertEqual((page.get_marks(), page.get_text("#diagnostics"), page.get_text("#output-note")), ({}, "", ""))

    def test_columns_are_right_after_text_that_is_not_ascii(self):
        page.compile('func.func @"größe😀"() { return %missing : f32 }')
        self.assertEqual(page.get_marks(), {"error": [1, "%missing"]})

    def test_the_output_follows_each_edit(self):
        for text in build_conflicts(8, 8, 8), build_conflicts(8, 16, 8), build_conflicts(8), "", build_conflicts(8, 8):
            page.compile(text)
            self.assert_shows(text, "upstream")

    def test_lines_are_linked_both_ways(self):
        page.compile(CONFLICT)
        for line in 2, 3:
            page.put_cursor("source", line)
            self.assertRegex(
                " ".join(page.get_linked_lines("output")), r"^%alloc = .* memref.copy .* memref.store [^=]*$"
            )
        lines = page.get_content("output").splitlines()
        page.put_cursor("output", next(number for number, line in enumerate(lines, 1) if "memref.load" in line))
        self.assertEqual(page.get_linked_lines("source"), [CONFLICT.splitlines()[3].strip()])

    def test_a_burst_of_edits_is_one_request_and_the_next_aborts_it(self):
        busy_daemon = self.start(workers=1)
        page.open(busy_daemon)
        page.run(
            """window.signals = [];
            const send = fetch;
            window.fetch = (path, options) => (signals.push(options.signal), send(path, options));"""
        )
        with busy_daemon.occupy_worker():
            page.run_in_editor("source", "for (const letter of 'burst') editor.replaceSelection(`// ${letter}\\n`)")
            busy_daemon.wait_for_queue(1, 1)
            self.assertEqual(page.run("return signals.map(signal => signal.aborted)"), [False])
            page.run_in_editor("source", "editor.setValue(arguments[0])", CONFLICT)
            self.assertTrue(page.run("return signals[0].aborted"))
        self.assertEqual(page.wait_for_compile(), "done")
        self.assert_shows(CONFLICT, "default")

    def test_an_unreachable_daemon_is_reported(self):
        with Daemon() as stopped_daemon:
            page.open(stopped_daemon)
        self.assertEqual(page.compile(CONFLICT), "failed")
        self.assertIn("cannot be reached", page.get_text("#diagnostics"))


class Report(PageTest):
    def test_a_verified_fix_is_applied_to_the_source(self):
        page.compile(
            """// é
            func.func @f(%t: tensor<8xf32> {bufferization.writable = false}, %v: f32, %i: index, %j: index) -> f32 {
              %new = tensor.insert %v into %t[%i] : tensor<8xf32>
              %x = tensor.extract %new[%j] : tensor<8xf32>
              return %x : f32
            }"""
        )
        page.find("#find-fixes").click()
        wait_until(lambda: "Changes the ABI: @f overwrites its argument %t" in page.get_text("#fixes"))
        page.find("#fixes li:last-child button").click()
        self.assertEqual(page.wait_for_compile(), "done")
        self.assertIn("{bufferization.writable = true}, %v", page.run_in_editor("source", "return editor.getValue()"))
        self.assertEqual((page.get_text("#copies"), page.get_text("#fixes")), ("", ""))

    def test_each_part_of_a_split_file_gets_its_own_fixes(self):
        text = """func.func @"größe"() { return }
            // -----
            return %missing : f32
            // ----- é
            func.func @f(%t: tensor<8xf32> {bufferization.writable = false}, %v: f32, %i: index, %j: index) -> f32 {
              %new = tensor.insert %v into %t[%i] : tensor<8xf32>
              %x = tensor.extract %new[%j] : tensor<8xf32>
              return %x : f32
            }"""
        page.compile(text)
        page.find("#find-fixes").click()
        wait_until(lambda: "Part 3: " in page.get_text("#fixes"))
        self.assertRegex(page.get_text("#fixes"), "Part 2: .*%missing")
        page.find("#fixes li:last-child button").click()
        page.wait_for_compile()
        self.assertEqual(page.run_in_editor("source", "return editor.getValue()"), text.replace("false", "true"))

    def test_a_click_on_a_copy_marks_its_three_sites(self):
        page.compile(CONFLICT)
        self.assertIn("tensor.insert would overwrite %old", page.get_text("#copies .message"))
        page.find("#copies .row").click()
        self.assertEqual(
            page.get_marks(), {"definition": [1, "%old"], "write": [2, "tensor.insert"], "read": [4, "tensor.extract"]}
        )
        page.find("#copies .row").click()
        self.assertEqual(page.get_marks(), {})

    def test_copies_are_grouped_and_ranked(self):
        page.compile(build_conflicts(8, 512, 300, 300))
        self.assertEqual(page.get_texts("#copies .size"), ["2.3 KiB", "2.0 KiB", "32 B"])
        page.find("#copies .row").click()
        self.assertEqual(page.get_marks()["write"][0], 14)
        page.find("[aria-label='Next location']").click()
        self.assertEqual(page.get_marks()["write"][0], 20)

    def test_a_long_list_is_paginated(self):
        page.compile(build_conflicts(*range(1, 61)))
        self.assertEqual(len(page.get_texts("#copies .row")), 50)
        page.find("#more-copies").click()
        self.assertEqual(page.get_texts("#copies .size")[-1], "4 B")

    def test_the_plot_has_each_buffer_to_scale_and_the_peak_on_top(self):
        text = (EXAMPLES / "layers.mlir").read_text()
        report = daemon.post_json({"module": text, "pipeline": "upstream"}).json["report"]
        page.compile(text)
        boxes = page.run("return [...document.querySelectorAll('.band')].map(band => band.getBBox())")
        self.assertEqual(len(boxes), len(report["buffers"]))
        whole = page.run("return document.querySelector('.stack-outline').getBBox()")
        step = whole["width"] / report["functions"][0]["steps"]
        for box, buffer in zip(boxes, report["buffers"]):
            self.assertAlmostEqual((box["x"] - whole["x"]) / step, buffer["first"], places=1)
            self.assertAlmostEqual(box["width"] / step, buffer["last"] + 1 - buffer["first"], places=1)
        self.assertAlmostEqual(
            boxes[0]["height"] / whole["height"],
            report["buffers"][0]["bytes"] / report["stats"]["peak_bytes"],
            places=2,
        )
        self.assertAlmostEqual(float(page.find("circle.peak").get_attribute("cy")), whole["y"], places=0)
        self.assertEqual(page.get_text("#peak"), f"peak {report['stats']['peak_bytes'] / 2**20:.1f} MiB")
        self.assertEqual(len(page.get_texts(".band.for-copy")), len(report["copies"]))

    def test_a_click_on_a_buffer_leads_to_its_source(self):
        page.compile(build_conflicts(8, 512))
        self.assertEqual(page.get_texts("#function option"), ["@f1", "@f0"])
        ActionChains(page.driver).click(page.find(".band")).perform()
        self.assertIn("2.0 KiB memref<512xf32>", page.get_text("#buffer"))
        self.assertEqual(page.get_marks()["write"], [8, "tensor.insert"])

    def test_the_pipelines_are_compared(self):
        text = (EXAMPLES / "pad.mlir").read_text()
        page.compile(text)
        replies = [daemon.post_json({"module": text, "pipeline": pipeline}).json for pipeline in PIPELINES]
        self.assertEqual(self.get_row_statistics(1), [str(reply["report"]["stats"]["allocs"]) for reply in replies])
        page.find("#statistics th:last-child button").click()
        page.wait_for_compile()
        self.assertEqual(page.get_text("#statistics [aria-pressed=true]"), "compact")
        self.assert_shows(text, "compact")

    def test_the_parts_of_an_arena_lie_inside_it(self):
        page.compile((EXAMPLES / "layers.mlir").read_text(), "compact")
        arena, first, second = page.run(
            "return [...document.querySelectorAll('.band')].slice(0, 3).map(band => band.getBBox())"
        )
        self.assertEqual(len(page.get_texts(".band.arena:first-child")), 1)
        self.assertAlmostEqual(first["y"] + first["height"], arena["y"] + arena["height"], places=0)
        self.assertAlmostEqual(second["y"], arena["y"], places=0)

    def test_unknown_statistics_are_never_numbers(self):
        page.compile((EXAMPLES / "dynamic.mlir").read_text())
        self.assertEqual(self.get_row_statistics(3) + self.get_row_statistics(4), ["unknown"] * 6)
        self.assertEqual(set(page.get_texts("#copies .size")), {"unknown"})
        self.assertIn("unknown", page.get_text("#peak"))
        self.assertNotRegex(page.get_text("#report"), r"\d B")

    def test_a_large_module_makes_a_small_page(self):
        steps = "".join(
            f"%t{i + 1} = tensor.insert %x into %t{i}[%i] : tensor<8xf32>\n"
            f'%x{i} = tensor.extract %t{i}[%i] : tensor<8xf32>\n"test.use"(%x{i}) : (f32) -> ()\n'
            for i in range(3000)
        )
        page.compile(f"func.func @f(%t0: tensor<8xf32>, %x: f32, %i: index) {{\n{steps}return\n}}")
        self.assertIn("3,000 locations", page.get_text("#copies"))
        self.assertLess(page.run("return document.querySelectorAll('*').length"), 5000)


class Access(PageTest):
    def test_keyboard_navigation(self):
        page.compile(build_conflicts(8, 512))
        for stop in "#example", "#open", "#pipeline", "#source textarea", "#output textarea", "#copies .row":
            self.tab_to(stop)
        page.press(Keys.DOWN, Keys.ENTER)
        self.assertEqual(page.get_marks()["write"][0], 2)
        self.tab_to(".sites .read")
        page.press(Keys.ENTER)
        self.assertEqual(page.get_linked_lines("source"), [CONFLICT.splitlines()[3].strip()])
        self.tab_to("#plot")
        page.press("p")
        self.assertEqual(page.get_marks()["write"][0], 8)
        self.tab_to("#statistics th:last-child button")
        page.press(Keys.ENTER)
        page.wait_for_compile()
        self.assertTrue(page.has_focus("#statistics th:last-child [aria-pressed=true]"))
        self.assertEqual(page.get_content("source"), build_conflicts(8, 512))

    def test_the_plot_zooms_by_keyboard(self):
        page.choose("#pipeline", "upstream")
        page.wait_for_compile()
        whole = page.get_texts("#plot .middle")
        page.find("#plot").send_keys("+")
        wait_until(lambda: page.get_texts("#plot .middle") != whole)
        page.press("0")
        wait_until(lambda: page.get_texts("#plot .middle") == whole)

    def test_search_reaches_lines_outside_the_viewport(self):
        page.compile("\n" * 500 + CONFLICT)
        page.put_cursor("source", 1)
        page.press("f", modifier=Keys.CONTROL)
        page.press("extract", Keys.ENTER)
        self.assertEqual(page.run_in_editor("source", "return editor.getCursor().line + 1"), 504)

    def test_the_token_is_asked_for_and_kept_for_the_tab(self):
        guarded = self.start(token=TOKEN, pipelines={"own": "cse"})
        self.assertEqual(page.open(guarded), "failed")
        page.press("wrong", Keys.ENTER)
        wait_until(lambda: "rejected" in page.get_text("#token-dialog[open]"))
        page.press(TOKEN, Keys.ENTER)
        self.assertEqual(page.wait_for_compile(), "done")
        wait_until(lambda: "own" in page.get_texts("#pipeline option"))
        page.driver.refresh()
        self.assertEqual(page.wait_for_compile(), "done")
        self.assertNotIn(TOKEN, guarded.log + page.driver.current_url + page.run("return JSON.stringify(localStorage)"))

    def test_markup_in_names_is_rendered_as_text(self):
        name = "<img src=x onerror=alert(1)>&amp;"
        page.choose("#pipeline", "upstream")
        page.drop(name, CONFLICT.replace("@f", f'@"{name}"') + f'// -----\nfunc.call @"{name}"() : () -> ()')
        page.wait_for_file(name)
        page.find("#copies .row").click()
        for selector in "#function", "#output", "#diagnostics", ".label.error":
            self.assertIn(name, page.get_text(selector), selector)
        self.assertEqual(len(page.get_texts("img")), 1)

    def test_the_theme_is_chosen_and_kept(self):
        def is_dark():
            return int(page.find("body").value_of_css_property("background-color").split(",")[1]) < 128

        page.choose("#theme", "light")
        self.assertFalse(is_dark())
        page.choose("#theme", "dark")
        page.driver.refresh()
        self.assertTrue(is_dark())


class Build(ServiceTest):
    def test_without_codemirror_the_page_says_what_to_install(self):
        build = self.make_directory()
        log = subprocess.check_output(
            ["cmake", "-S", ROOT, "-B", build, "-DBUFD_TESTS=OFF", f"-DBUFD_CODEMIRROR={build}"], text=True
        )
        self.assertIn("install libjs-codemirror", log)
        self.assertIn("unavailable.html", (build / "server/web_assets.c").read_text())
