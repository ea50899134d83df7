// Syntax highlighting for MLIR. Copies and allocations have styles of their own.

CodeMirror.defineSimpleMode("mlir", {
  start: [
    { regex: /\/\/.*/, token: "comment" },
    { regex: /@?"(?:[^"\\]|\\.)*"?/, token: "string" },
    { regex: /%[\w$.-]+(?:#\d+)?/, token: "variable" },
    { regex: /[@^][\w$.-]+/, token: "def" },
    { regex: /#[\w$.]+/, token: "attribute" },
    { regex: /(?:memref\.copy|linalg\.copy|bufferization\.clone)\b/, token: "copy" },
    { regex: /memref\.(?:alloca?|dealloc|realloc)\b/, token: "allocation" },
    { regex: /[a-z_]\w*(?:\.[\w$]+)+|(?:module|return|call)\b/, token: "keyword" },
    { regex: /(?:tensor|memref|vector)<[\w?*]*>?|![\w$.]+|(?:[su]?i\d+|b?f\d+\w*|index)\b/, token: "type" },
    { regex: /0x[\da-fA-F]+|\d+(?:\.\d*(?:[eE][-+]?\d+)?)?|(?:true|false)\b/, token: "number" },
    { regex: /[\w$]+/, token: null },
  ],
});
