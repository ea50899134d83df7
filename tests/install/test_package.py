"""Makes the .deb from the present build, unpacks it outside the checkout, and uses it as the docs do."""

import pathlib
import re
import tempfile

from projects import BUILD, ROOT, ProjectTest, read_code_blocks, run_command
from daemons import Daemon

PROGRAMS = ["bufd", "bufd-opt", "bufctl", "bufd-lsp"]


class Package(ProjectTest):
    @classmethod
    def setUpClass(cls):
        directory = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="bufd-")))
        run_command("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", directory)
        [cls.package] = directory.glob("*.deb")
        cls.root = directory / "root"
        cls.prefix = cls.root / "usr"
        run_command("dpkg-deb", "--extract", cls.package, cls.root)
        cls.environment = {
            "PATH": f"{cls.prefix}/bin:/usr/bin:/bin",
            "PKG_CONFIG_PATH": next(cls.prefix.rglob("pkgconfig")),
            "LD_LIBRARY_PATH": next(cls.prefix.rglob("libbufd.so")).parent,
        }

    def run_shell(self, script, **environment):
        return run_command("bash", "-eo", "pipefail", "-c", script, cwd=self.project, **self.environment, **environment)

    def configure_installed(self, text, *flags, **options):
        return self.configure(text, f"-DCMAKE_PREFIX_PATH={self.prefix}", *flags, **options)

    def test_package_names_its_libraries_and_settings(self):
        depends = run_command("dpkg-deb", "--field", self.package, "Depends")
        for library in ("libjansson", "libmicrohttpd", "libuv", "libcurl"):
            self.assertIn(library, depends)
        settings = run_command("dpkg-deb", "--info", self.package, "conffiles").strip()
        self.assertIn(
            f'ExecStart="/usr/bin/bufd" --config "{settings}"',
            (self.prefix / "lib/systemd/system/bufd.service").read_text(),
        )
        self.run_shell(f"bufd --config {self.root}{settings} --check")
        for name in ("lib/systemd/system/bufd.socket", "lib/sysusers.d/bufd.conf"):
            self.assertTrue((self.prefix / name).is_file(), name)

    def test_library_exports_only_its_header(self):
        exported = run_command(
            "nm", "--dynamic", "--defined-only", "--just-symbols", next(self.prefix.rglob("libbufd.so"))
        )
        declared = re.findall(r"BUFD_API [^(\n]*(bufd_\w+)\(", (self.prefix / "include/bufd.h").read_text())
        self.assertEqual(sorted(exported.split()), sorted(declared))

    def test_help_version_and_man_pages(self):
        version = run_command("dpkg-deb", "--field", self.package, "Version")
        for program in PROGRAMS:
            self.assertEqual(self.run_shell(f"{program} --version"), f"{program} {version}")
        for command in [*PROGRAMS, "bufctl compile", "bufctl explain", "bufctl batch", "bufctl status"]:
            with self.subTest(command):
                usage = self.run_shell(f"{command} --help")
                self.assertTrue(usage.startswith(f"Usage: {command} "))
                page = self.run_shell(f"zcat {self.prefix}/share/man/man1/{command.replace(' ', '-')}.1.gz")
                for flag in re.findall(r"--[a-z-]+", usage):
                    self.assertIn(flag, page.replace("\\-", "-"))

    def get_completions(self, *words):
        return self.run_shell(
            f"""source {self.prefix}/share/bash-completion/completions/{words[0]}
                              COMP_WORDS=({' '.join(words)}) COMP_CWORD={len(words) - 1}
                              _bufd {words[0]} || true
                              echo "${{COMPREPLY[@]}}" """
        ).split()

    def test_completion(self):
        self.assertEqual(self.get_completions("bufctl", "ex"), ["explain"])
        self.assertEqual(self.get_completions("bufctl", "batch", "--jo"), ["--job-memory-mb", "--jobs"])
        self.assertEqual(self.get_completions("bufd-opt", "--one-shot-b"), ["--one-shot-bufferize"])
        self.assertEqual(self.get_completions("bufd-opt", "--pass-pipeline", "=", "c"), ["compact"])
        self.assertEqual(self.get_completions("bufd-lsp", "model"), [])

    def test_shell_pipeline_makes_an_executable(self):
        self.assertEqual(self.run_shell(read_code_blocks("bash")[0]), "the sum is 30\n")

    def test_make_and_pkg_config(self):
        (self.project / "Makefile").write_text(read_code_blocks("make")[0])
        self.assertIn("pool.take", self.run_shell("make && ./pooled"))
        self.assert_bufferized(self.project / "update.bufferized.mlir", "update.mlir")
        self.append("update.mlir", "// changed\n")
        self.assertEqual(re.findall(r"-o (\S+)", self.run_shell("make")), ["update.bufferized.mlir"])

    def test_find_package_rebuilds_only_what_changed(self):
        text = read_code_blocks("cmake")[0]
        self.configure_installed(text, "-GUnix Makefiles")
        self.check_documented_project()
        self.configure_installed(text.replace("PIPELINE upstream", "PIPELINE compact"))
        self.assertEqual(self.build(), ["echo.mlir"])
        self.append("update.mlir", "nonsense\n")
        for _ in range(2):
            self.assertEqual(self.build(succeeds=False), ["update.mlir"])

    def test_build_through_a_daemon(self):
        with Daemon() as daemon:
            server = f"unix:{daemon.socket}"
            self.configure_installed(read_code_blocks("cmake")[0], "-GNinja")
            self.build(BUFD_SERVER=server)
            daemon.wait_for_log("/v1/compile", 3)
            self.assert_bufferized(self.build_directory / "kernels.bufd/update.bufferized.mlir", "update.mlir")
        self.configure_installed(read_code_blocks("cmake")[0], f"-DBUFD_SERVER={server}")
        self.build(succeeds=False)

    def test_bufd_compile_delegates(self):
        self.configure_installed(
            """cmake_minimum_required(VERSION 4.4)
            project(lowering NONE)
            find_package(bufd REQUIRED)
            bufd_compile(loops SOURCES squares.mlir MLIR_OPT mlir-opt-22 REPLACE_BUFFERIZATION default
                         PIPELINE "one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops")"""
        )
        self.build()
        output = (self.build_directory / "loops.bufd/squares.bufferized.mlir").read_text()
        self.assertIn("scf.for", output)
        self.assertIn("memref.dealloc", output)

    def test_sources_of_one_name_stay_apart(self):
        (self.directory / "update.mlir").write_text((self.project / "squares.mlir").read_text())
        head = "cmake_minimum_required(VERSION 4.4)\nproject(p NONE)\nfind_package(bufd REQUIRED)\n"
        self.configure_installed(head + "bufd_compile(both SOURCES update.mlir ../update.mlir OUTPUT_DIRECTORY out)")
        self.build()
        self.assert_bufferized(self.build_directory / "out/update.bufferized.mlir", "update.mlir")
        self.assert_bufferized(self.build_directory / "out/__/update.bufferized.mlir", "squares.mlir")
        self.assertIn("unexpected arguments", self.configure_installed(head + "bufd_compile(t a.mlir)", succeeds=False))

    def test_cmake_install_keeps_settings_and_names_its_prefix(self):
        prefix = self.directory / "prefix"
        # Naming the one component preserves the install_manifest.txt of a real installation.
        install = ["cmake", "--install", BUILD, "--prefix", prefix, "--component", "Unspecified"]
        run_command(*install)
        settings = prefix / "etc/bufd/bufd.json"
        self.assertEqual(settings.read_text(), (ROOT / "deploy/bufd.json").read_text())
        settings.write_text("mine")
        run_command(*install)
        self.assertEqual(settings.read_text(), "mine")
        self.assertIn(
            f'ExecStart="{prefix}/bin/bufd" --config "{settings}"',
            (prefix / "lib/systemd/system/bufd.service").read_text(),
        )
        self.assertIn("memref.store", run_command(prefix / "bin/bufctl", "compile", self.project / "update.mlir"))
