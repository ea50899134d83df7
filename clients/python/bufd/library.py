"""Compiles in process, through libbufd. ctypes releases the GIL, so threads compile in parallel."""

import ctypes
import json
import weakref
from collections.abc import Mapping

from .errors import JsonObject, create_service_error
from .transport import PlainReply, format_option

SONAME = "libbufd.so.0.1"


class Option(ctypes.Structure):
    _fields_ = [("name", ctypes.c_char_p), ("value", ctypes.c_char_p)]


# The result type and the parameter types of each function of bufd.h that is used.
PROTOTYPES: dict[str, tuple[type | None, list[type]]] = {
    "bufd_compiler_create": (ctypes.c_void_p, []),
    "bufd_compiler_destroy": (None, [ctypes.c_void_p]),
    "bufd_request": (ctypes.c_void_p, [ctypes.c_void_p, ctypes.c_char_p, ctypes.c_size_t, ctypes.POINTER(Option)]),
    "bufd_compile_bytes": (
        ctypes.c_void_p,
        [ctypes.c_void_p, ctypes.c_char_p, ctypes.c_size_t, ctypes.POINTER(Option), ctypes.c_void_p],
    ),
    "bufd_result_status": (ctypes.c_int, [ctypes.c_void_p]),
    "bufd_result_output": (ctypes.c_void_p, [ctypes.c_void_p, ctypes.POINTER(ctypes.c_size_t)]),
    "bufd_result_messages": (ctypes.c_char_p, [ctypes.c_void_p]),
    "bufd_result_report": (ctypes.c_char_p, [ctypes.c_void_p]),
    "bufd_result_destroy": (None, [ctypes.c_void_p]),
}


def create_option_array(options: Mapping[str, object]) -> ctypes.Array[Option]:
    entries = [Option(name.encode(), format_option(value).encode()) for name, value in options.items()]
    return (Option * (len(entries) + 1))(*entries)


class LibraryTransport:
    def __init__(self, path: str) -> None:
        try:
            self._library = ctypes.CDLL(path)
            for name, (result_type, parameter_types) in PROTOTYPES.items():
                function = getattr(self._library, name)
                function.restype, function.argtypes = result_type, parameter_types
        except (OSError, AttributeError) as error:
            message = f"cannot load libbufd: {error}; install bufd, or set BUFD_LIBRARY or BUFD_SERVER"
            raise create_service_error(message) from None
        self._compiler = self._library.bufd_compiler_create()
        if not self._compiler:
            raise MemoryError
        weakref.finalize(self, self._library.bufd_compiler_destroy, self._compiler).atexit = False

    def _copy_output(self, result: int | None) -> bytes:
        size = ctypes.c_size_t()
        address = self._library.bufd_result_output(result, ctypes.byref(size))
        return bytes((ctypes.c_char * size.value).from_address(address))  # string_at() stops at 2 GiB

    def compile_without_json(self, module: bytes, options: Mapping[str, object]) -> PlainReply | None:
        library = self._library
        result = library.bufd_compile_bytes(self._compiler, module, len(module), create_option_array(options), None)
        try:
            if library.bufd_result_status(result) or library.bufd_result_messages(result):
                return None
            return PlainReply(self._copy_output(result), library.bufd_result_report(result))
        finally:
            library.bufd_result_destroy(result)

    def send_request(self, module: bytes, options: Mapping[str, object]) -> JsonObject:
        result = self._library.bufd_request(self._compiler, module, len(module), create_option_array(options))
        try:
            text = self._copy_output(result)
        finally:
            self._library.bufd_result_destroy(result)
        if not text:
            raise MemoryError
        reply: JsonObject = json.loads(text)
        return reply
