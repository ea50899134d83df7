"""Builds bufd inside another project, from a local git URL. To be quick it is unoptimised, and has no clients."""

import re
import shutil

from projects import ROOT, ProjectTest, read_code_blocks, run_command

# The parent's own code must see none of bufd's settings.
PROBE = """
#if defined(_GNU_SOURCE) || defined(__STRICT_ANSI__) || __has_include("core/ir/ir.h")
#error a setting of bufd's has reached its parent
#endif
"""


class FetchContent(ProjectTest):
    def commit_sources(self):
        """The checkout itself may have uncommitted changes, or be no repository."""
        repository = self.directory / "bufd"
        for part in ("core", "proto", "server", "clients", "deploy"):
            shutil.copytree(ROOT / part, repository / part, ignore=shutil.ignore_patterns("node_modules"))
        shutil.copy(ROOT / "CMakeLists.txt", repository)
        for command in ("init --initial-branch=main", "add --all", "commit --no-gpg-sign --message=Sources"):
            run_command(
                "git", "-c", "user.name=test", "-c", "user.email=test@localhost", *command.split(), cwd=repository
            )
        return repository.as_uri()

    def test_project_builds_and_keeps_its_own_settings(self):
        project, fetching = read_code_blocks("cmake")
        self.append("pooled.c", PROBE)
        self.configure(
            re.sub(r"find_package.*", fetching, project),
            "-GNinja",
            "-DCMAKE_BUILD_TYPE=None",
            "-DBUFD_CLIENTS=OFF",
            f"-DBUFD_GIT_URL={self.commit_sources()}",
            "-DBUFD_GIT_TAG=main",
        )
        self.check_documented_project()
        self.assertIn("CMAKE_BUILD_TYPE:STRING=None", (self.build_directory / "CMakeCache.txt").read_text())
        for pattern in ("CTestTestfile.cmake", "CPackConfig.cmake", "compile_commands.json"):
            self.assertEqual(list(self.build_directory.rglob(pattern)), [])
        run_command("cmake", "--install", self.build_directory, "--prefix", self.directory / "prefix")
        self.assertFalse((self.directory / "prefix").exists())
