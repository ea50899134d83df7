"""The page keeps the user's work, and never shows stale output as current."""

import base64
import random

from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support import expected_conditions

from daemons import Daemon, wait_until
from fixture import CONFLICT, EXAMPLES, PageTest, build_conflicts, daemon, page


def get_value(selector):
    return page.run("return document.querySelector(arguments[0]).value", selector)


def type_comment():
    page.put_cursor("source", 1)
    page.press("// mine", Keys.ENTER)
    page.wait_for_compile()
    return page.get_content("source")


def wait_for_confirmation():
    return wait_until(lambda: expected_conditions.alert_is_present()(page.driver))


def create_link():
    page.find("#share").click()
    wait_until(lambda: page.get_text("#share-dialog[open]"))
    return get_value("#link")


class Reload(PageTest):
    def test_the_pipeline_and_the_typed_passes_are_kept(self):
        page.choose("#pipeline", "")
        page.find("#passes").send_keys(",cse")
        passes = get_value("#passes")
        self.assertEqual(page.reload(), "done")
        self.assertEqual((get_value("#pipeline"), get_value("#passes")), ("", passes))
        self.assert_shows(page.get_content("source"), passes)
        page.choose("#pipeline", "tidy")
        page.reload()
        self.assertEqual((get_value("#pipeline"), get_value("#passes")), ("tidy", passes))

    def test_a_source_larger_than_session_storage_is_kept(self):
        line = "// " + "x" * 996 + "\n"
        page.drop("large.mlir", line, repeats=6000)
        page.wait_for_file("large.mlir")
        wait_until(lambda: '"key"' in (page.run("return sessionStorage['bufd.work']") or ""))
        for _ in range(2):
            page.reload()
            self.assertEqual(page.get_text("#filename"), "large.mlir")
            self.assertEqual(page.run_in_editor("source", "return editor.getValue().length"), 6000 * len(line))

    def test_a_source_that_cannot_be_stored_gets_a_notice(self):
        page.run("Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError'); }")
        type_comment()
        wait_until(lambda: "a reload would lose it" in page.get_text("#notice"))


class Replacement(PageTest):
    def test_an_example_replaces_an_edited_program_only_after_confirmation(self):
        edited = type_comment()
        page.reload()
        page.choose("#example", "pad.mlir")
        wait_for_confirmation().dismiss()
        self.assertEqual((page.get_content("source"), get_value("#example")), (edited, ""))
        page.choose("#example", "pad.mlir")
        wait_for_confirmation().accept()
        page.wait_for_file("pad.mlir")
        self.assertEqual(page.get_content("source"), (EXAMPLES / "pad.mlir").read_text())

    def test_the_file_name_and_the_menu_follow_edits_and_undo(self):
        def get_names():
            return page.get_text("#filename"), get_value("#example")

        page.choose("#example", "pad.mlir")
        page.wait_for_file("pad.mlir")
        self.assertEqual(get_names(), ("pad.mlir", "pad.mlir"))
        page.run_in_editor("source", "editor.undo()")
        self.assertEqual(get_names(), ("layers.mlir", "layers.mlir"))
        type_comment()
        self.assertEqual(get_names(), ("layers.mlir (edited)", ""))
        page.press("a", modifier=Keys.CONTROL)
        page.press("module {}")
        self.assertEqual(get_names(), ("", ""))

    def test_the_menu_does_not_name_an_example_that_failed_to_load(self):
        page.run("window.fetch = () => Promise.reject(new TypeError())")
        page.choose("#example", "pad.mlir")
        wait_until(lambda: "cannot read pad.mlir" in page.get_text("#notice"))
        self.assertEqual(get_value("#example"), "layers.mlir")


class Links(PageTest):
    def test_a_link_carries_the_source_and_the_pipeline_in_its_fragment(self):
        text = "// größe 😀\n" + CONFLICT
        page.drop("shared & named.mlir", text)
        page.wait_for_file("shared & named.mlir")
        page.choose("#pipeline", "upstream")
        link = create_link()
        self.assertTrue(link.startswith(daemon.url + "/#"))
        page.open(daemon)
        page.driver.get(daemon.url + "/healthz")
        page.driver.get(link)
        page.wait_for_file("shared & named.mlir")
        self.assertEqual(page.get_content("source"), text)
        self.assert_shows(text, "upstream")
        edited = type_comment()
        page.reload()
        self.assertEqual(page.get_content("source"), edited)

    def test_a_truncated_link_is_reported_and_replaces_nothing(self):
        link = create_link()
        page.find("#share-dialog button:last-child").click()
        edited = type_comment()
        page.driver.get(link[:-20])
        wait_until(lambda: "truncated" in page.get_text("#notice"))
        self.assertEqual(page.get_content("source"), edited)

    def test_a_large_source_is_downloaded_instead(self):
        text = "// " + base64.b64encode(random.Random(0).randbytes(40000)).decode()
        page.drop("large.mlir", text)
        page.wait_for_file("large.mlir")
        self.assertEqual(create_link(), "")
        saved = self.make_directory() / "large.mlir"
        page.set_download_directory(saved.parent)
        page.find("#download-source").click()
        wait_until(lambda: saved.exists() and saved.read_text() == text)


class StaleOutput(PageTest):
    def test_nothing_can_be_downloaded_after_an_error(self):
        self.assertTrue(page.find("#download").is_enabled())
        self.assertEqual(page.compile("broken"), "failed")
        self.assertFalse(page.find("#download").is_enabled())

    def test_a_slow_compile_is_shown_as_in_progress(self):
        busy_daemon = self.start(workers=1)
        page.open(busy_daemon)
        with busy_daemon.occupy_worker():
            page.run_in_editor("source", "editor.setValue(arguments[0])", CONFLICT)
            busy_daemon.wait_for_queue(1, 1)
            self.assertEqual((page.get_text("#status"), page.get_text("#output-note")), ("Compiling…", "out of date"))
            self.assertFalse(page.find("#download").is_enabled())
        page.wait_for_compile()
        self.assertRegex(page.get_text("#status"), "^Compiled in")

    def test_the_page_reconnects_and_keeps_a_pipeline_that_has_disappeared(self):
        with Daemon(pipelines={"own": "cse"}) as first:
            page.open(first)
            wait_until(lambda: "own" in page.get_texts("#pipeline option"))
            address = f"127.0.0.1:{first.port}"
        self.assertEqual(page.compile(CONFLICT, "own"), "failed")
        self.assertEqual(page.get_text("#status"), "Reconnecting…")
        self.start(listen=[address])
        wait_until(lambda: page.get_text("#pipeline :checked") == "own (not on this daemon)")
        self.assertEqual(page.wait_for_compile(), "failed")
        self.assertIn("own", page.get_text("#diagnostics"))

    def test_a_pipeline_that_leaves_tensors_is_marked_and_never_best(self):
        page.compile(CONFLICT, "tidy")
        self.assertEqual(page.get_text("#output-note"), "still has tensors")
        self.assertEqual(page.get_texts("#statistics tr:not(:first-child) td:last-child"), ["tensors"] * 4)
        self.assertEqual(page.get_texts("#statistics td:last-child.best"), [])

    def test_an_error_does_not_hide_the_line_being_typed(self):
        page.compile(build_conflicts(*[8] * 30))
        line = page.run_in_editor(
            "source",
            """editor.scrollTo(0, 0);
            return editor.lineAtHeight(editor.getScrollInfo().clientHeight - 20, 'local') + 1""",
        )
        page.put_cursor("source", line)
        page.press("?")
        self.assertEqual(page.wait_for_compile(), "failed")
        is_visible = """const {top, bottom} = editor.cursorCoords(true, 'window');
            const box = editor.getWrapperElement().getBoundingClientRect();
            return top >= box.top && bottom <= box.bottom"""
        self.assertTrue(page.run_in_editor("source", is_visible))
