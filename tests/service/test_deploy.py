"""The files of deploy/, as far as they can be run without a container engine or a cluster."""

import json
import re
import socket
import subprocess

import yaml

import cluster
import modules
from daemons import BIN, JSON, ROOT, TOKEN, Daemon, ServiceTest, run_program, wait_until

DEPLOY = ROOT / "deploy"


class Files(ServiceTest):
    def test_systemd_accepts_the_units_and_finds_them_hardened(self):
        directory = self.make_directory()
        for name in ("bufd.service", "bufd.socket"):
            unit = (DEPLOY / "systemd" / name).read_text()
            (directory / name).write_text(unit.replace("/usr/bin/bufd", str(BIN / "bufd")))
        for check in (["verify"], ["security", "--offline=true", "--threshold=10"]):
            done = subprocess.run(
                ["systemd-analyze", *check, directory / "bufd.service"], capture_output=True, text=True
            )
            self.assertEqual((done.returncode, re.findall("bufd.*", done.stderr)), (0, []), done.stdout)

    def test_memory_max_covers_the_default_workers(self):
        unit = dict(re.findall(r"^(\w+)=(.*)", (DEPLOY / "systemd/bufd.service").read_text(), re.MULTILINE))
        limits = self.start(**json.loads((DEPLOY / "bufd.json").read_text())).get_status()["limits"]
        process_count = int(unit["CPUQuota"].removesuffix("%")) // 100 + 2  # with the spare worker and the daemon
        required_mb = limits["total_memory_mb"] + limits["cache_mb"] + limits["max_connections"] / 16
        self.assertLess(required_mb + 48 * process_count, 1024 * int(unit["MemoryMax"].removesuffix("G")))

    def test_the_example_settings(self):
        self.assertEqual(run_program("bufd", "--check", "--config", DEPLOY / "bufd.json").returncode, 0)

    def test_the_kubernetes_manifests_fit_the_daemon(self):
        objects = {each["kind"]: each for each in yaml.safe_load_all((DEPLOY / "kubernetes/bufd.yaml").read_text())}
        pod = objects["Deployment"]["spec"]["template"]["spec"]
        [container] = pod["containers"]
        settings = json.loads(objects["ConfigMap"]["data"]["bufd.json"])
        self.assertEqual(settings.pop("listen"), [f"0.0.0.0:{container['ports'][0]['containerPort']}"])
        self.assertIn(
            settings.pop("token_file").removesuffix("/token"),
            [mount["mountPath"] for mount in container["volumeMounts"]],
        )
        daemon = self.start(token=TOKEN, **settings)
        probe = container["readinessProbe"]["httpGet"]["path"]
        self.assertEqual(daemon.get(probe, headers={"Authorization": None, "Host": "pod:7433"}, tcp=True).status, 200)
        limits = daemon.get_status()["limits"]
        self.assertLess(limits["drain_timeout_ms"] / 1000 + 5, pod["terminationGracePeriodSeconds"])
        self.assertLess(
            limits["total_memory_mb"] + limits["cache_mb"],
            1024 * int(container["resources"]["limits"]["memory"].removesuffix("Gi")),
        )


class HAProxy(ServiceTest):
    def start_cluster(self):
        nodes = [self.enterContext(Daemon(workers=1)) for _ in range(3)]
        return nodes, self.enterContext(cluster.start_proxy(nodes))

    def test_the_caches_add_up(self):
        nodes, url = self.start_cluster()
        directory = self.make_directory()
        for number in range(60):
            (directory / f"{number}.mlir").write_text(modules.build_conflict(number))
        for _ in range(2):
            self.assertEqual(
                run_program("bufctl", "batch", "--server", url, "--emit=none", "-j1", directory).returncode, 0
            )
        caches = [node.get_status()["cache"] for node in nodes]
        self.assertTrue(all(cache["entries"] for cache in caches), caches)
        self.assertGreaterEqual(sum(cache["hits"] for cache in caches), 55, caches)

    def test_a_hang_up_reaches_the_node(self):
        nodes, url = self.start_cluster()
        with socket.create_connection(("127.0.0.1", url.rsplit(":", 1)[1])) as connection:
            nodes[0].send(modules.build_slow_request(), headers=JSON, connection=connection)
            wait_until(lambda: any(node.get_status()["queue"]["running"] for node in nodes))
        wait_until(lambda: any(node.get_metric("bufd_cancelled_jobs_total") for node in nodes))

    def test_a_batch_survives_one_node_killed_and_one_drained(self):
        cluster.run_batch(files=150)
