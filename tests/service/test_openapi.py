"""Real replies, validated against the OpenAPI document that the daemon serves."""

import json
import socket

import jsonschema

import modules
from daemons import JSON, TOKEN, ServiceTest, format_request_head, read_reply


class Document(ServiceTest):
    def setUp(self):
        self.daemon = self.start(token=TOKEN, workers=1, max_queue=1, max_body_mb=16, pipelines={"mine": "default"})
        self.document = self.daemon.get("/openapi.json").json
        self.resolver = jsonschema.RefResolver.from_schema(self.document)

    def check(self, path, reply, status):
        self.assertEqual(reply.status, status, reply.text)
        [operation] = self.document["paths"][path].values()
        response = operation["responses"][str(status)]
        if "$ref" in response:
            response = self.resolver.resolve(response["$ref"])[1]
        media_type = reply.headers.get_content_type()
        validator = jsonschema.Draft202012Validator(response["content"][media_type]["schema"], resolver=self.resolver)
        if media_type == "application/x-ndjson":
            for line in reply.body.splitlines():
                validator.validate(json.loads(line))
        else:
            validator.validate(reply.json if media_type == "application/json" else reply.text)

    def test_every_documented_path_is_served_as_documented(self):
        for path, operations in self.document["paths"].items():
            reply = self.daemon.get(path) if "get" in operations else self.daemon.post("module {}", path)
            if path != "/" or "built without its page" not in reply.text:
                self.check(path, reply, 200)
            [operation] = operations.values()
            anonymous = self.daemon.post(None if "get" in operations else "", path, headers={"Authorization": None})
            self.assertEqual(anonymous.status != 401, operation.get("security") == [], path)

    def test_compiles(self):
        for module in (modules.build_conflict(), modules.build_twenty_ops()):
            for options in (
                {},
                {},
                {"output": "json"},
                {"output": "none", "report": ["all"]},
                {"pipeline": "upstream", "report": ["all"]},
            ):
                self.check("/v1/compile", self.daemon.post_json({"module": module, **options}), 200)
        self.check("/v1/compile", self.daemon.post(modules.build_invalid()), 422)
        self.check("/v1/compile", self.daemon.post_json({"module": modules.build_invalid()}), 422)
        self.check("/v1/compile", self.daemon.post_json({"modules": ""}), 400)
        lines = [
            json.dumps({"id": 1, "module": modules.build_conflict()}),
            json.dumps({"module": modules.build_invalid()}),
            "{",
        ]
        self.check("/v1/batch", self.daemon.post("\n".join(lines), "/v1/batch"), 200)

    def test_rejections(self):
        daemon = self.daemon
        for kind in (JSON, {}):
            self.check("/v1/compile", daemon.post("{}", headers={**kind, "Authorization": None}), 401)
            self.check("/v1/compile", daemon.post("{}", headers={**kind, "Origin": "null"}), 403)
            self.check("/v1/compile", daemon.post("", headers=kind), 400)
            for path in ("/v1/compile", "/v1/batch"):
                self.check(path, daemon.post("{}", path, headers={**kind, "Content-Encoding": "br"}), 415)
            connection = daemon.connect()
            connection.sendall(format_request_head(2**30, headers=kind))
            self.check("/v1/compile", read_reply(connection), 413)
        with daemon.occupy_worker() as connection:
            connection.shutdown(socket.SHUT_WR)
            self.check("/v1/compile", read_reply(connection), 499)
        daemon.wait_for_queue(0, 0)
        with daemon.occupy_worker(), daemon.send(modules.build_conflict()):
            daemon.wait_for_queue(1, 1)
            self.check("/v1/compile", daemon.post("{}", headers=JSON), 503)
        daemon.wait_for_queue(0, 0)
        daemon.write_settings(job_deadline_ms=20)
        daemon.reload()
        self.check("/v1/compile", daemon.post(modules.build_slow_request(), headers=JSON), 504)
