"""Compiles on a daemon, over HTTP on a Unix socket or on TCP."""

import contextlib
import http.client
import json
import re
import socket
import urllib.parse
from collections.abc import Iterator, Mapping

from .errors import JsonObject, create_service_error
from .transport import PlainReply, format_option

PARTS_TYPE = "application/x-bufd-parts"
# A crash and a timeout are not cached, so a second request would cost as much again.
ERROR_CODES_BY_STATUS = {500: "worker-crashed", 504: "timed-out"}


class UnixConnection(http.client.HTTPConnection):
    def __init__(self, path: str, timeout: float) -> None:
        super().__init__("localhost", timeout=timeout)
        self._path = path

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.settimeout(self.timeout)
        self.sock.connect(self._path)


def encode_request(module: bytes, options: Mapping[str, object]) -> tuple[str, dict[str, str], bytes]:
    """Returns the query, the headers and the body. Op models precede the module, since they can outgrow a query."""
    values = {name: format_option(value) for name, value in options.items()}
    headers = {"Content-Type": "application/octet-stream"}
    if models := values.pop("op_models", "").encode():
        headers["X-Bufd-Op-Models-Size"] = str(len(models))
        module = models + b"\0" + module
    return urllib.parse.urlencode(values), headers, module


class DaemonTransport:
    """Opens one connection for each request, so threads can share it."""

    def __init__(self, address: str, token: str | None, timeout: float) -> None:
        self._address, self._timeout = address, timeout
        self._url = urllib.parse.urlsplit(address if "://" in address else f"//{address}", "http")
        self._headers = {"X-Bufd-Verbatim": "true"}
        if token:
            self._headers["Authorization"] = f"Bearer {token}"

    def _create_connection(self) -> tuple[http.client.HTTPConnection, str]:
        """Also returns the prefix of the daemon's paths."""
        if self._address.startswith("unix:"):
            return UnixConnection(self._address.removeprefix("unix:"), self._timeout), ""
        connection_type = http.client.HTTPSConnection if self._url.scheme == "https" else http.client.HTTPConnection
        return connection_type(self._url.netloc, timeout=self._timeout), self._url.path.rstrip("/")

    @contextlib.contextmanager
    def _post(self, module: bytes, options: Mapping[str, object], accept: str) -> Iterator[http.client.HTTPResponse]:
        query, headers, body = encode_request(module, options)
        try:
            connection, prefix = self._create_connection()
            with contextlib.closing(connection):
                headers |= {**self._headers, "Accept": accept}
                connection.request("POST", f"{prefix}/v1/compile?{query}", body, headers)
                yield connection.getresponse()
        except (OSError, http.client.HTTPException) as error:
            raise create_service_error(f"no response from {self._address}: {error}") from None

    def compile_without_json(self, module: bytes, options: Mapping[str, object]) -> PlainReply | None:
        with self._post(module, {"report": "default", **options}, PARTS_TYPE) as response:
            if response.status in ERROR_CODES_BY_STATUS and response.getheader("X-Request-Id"):
                message = response.read().decode(errors="replace").removeprefix("error: ").strip()
                raise create_service_error(message, ERROR_CODES_BY_STATUS[response.status])
            sizes = re.fullmatch(r"(\d+),0,(\d+)", response.getheader("X-Bufd-Parts", ""))
            if response.status != 200 or not sizes:
                response.read()
                return None
            output, report = response.read(int(sizes[1])), response.read()
            if (len(output), len(report)) != (int(sizes[1]), int(sizes[2])):
                raise http.client.IncompleteRead(output)
            return PlainReply(output, report)

    def send_request(self, module: bytes, options: Mapping[str, object]) -> JsonObject:
        with self._post(module, options, "application/json") as response:
            content = response.read()
        try:
            reply = json.loads(content)
        except ValueError:
            reply = None
        if not isinstance(reply, dict) or not {"ok", "diagnostics"} <= reply.keys():
            raise create_service_error(f"expected a reply from bufd at {self._address}, got status {response.status}")
        return reply
