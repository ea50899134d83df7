-- Edits the open file as a user would, and writes what Neovim made of the server's answers to seen.json.
local PATIENCE_MS = 60000
local seen = {}

local function await(what, condition)
  assert(vim.wait(PATIENCE_MS, condition, 10), "timed out waiting for " .. what)
end

local function await_diagnostic(severity)
  await("a diagnostic", function() return vim.diagnostic.get(0, { severity = severity })[1] ~= nil end)
  local found = vim.diagnostic.get(0, { severity = severity })[1]
  return { code = found.code, line = found.lnum, column = found.col }
end

local function encoding()
  return (vim.lsp.get_clients or vim.lsp.get_active_clients)()[1].offset_encoding
end

local function request(method, params)
  params.textDocument = vim.lsp.util.make_text_document_params()
  local _, response = next(assert(vim.lsp.buf_request_sync(0, method, params, PATIENCE_MS)))
  return assert(response.result, method)
end

local function session()
  local lines = { start = { line = 0, character = 0 }, ["end"] = { line = 9, character = 0 } }
  seen.conflict = await_diagnostic(vim.diagnostic.severity.WARN)
  seen.hints = vim.tbl_map(function(hint) return hint.label end, request("textDocument/inlayHint", { range = lines }))

  vim.fn.search([[return \zs%new]])
  vim.lsp.buf.definition()
  await("the jump", function() return vim.fn.line(".") == 1 end)
  seen.definition = vim.api.nvim_win_get_cursor(0)
  seen.hover = request("textDocument/hover", vim.lsp.util.make_position_params(0, encoding())).contents.value

  vim.cmd([[1substitute/tensor.insert/tensor.inssert/]])
  seen.error = await_diagnostic(vim.diagnostic.severity.ERROR)
  local fix = request("textDocument/codeAction", { range = lines, context = { diagnostics = {} } })[1]
  vim.lsp.util.apply_workspace_edit(fix.edit, encoding())
  await_diagnostic(vim.diagnostic.severity.WARN)
  seen.fixed = vim.fn.getline(1)

  vim.cmd("Bufferized")
  await("the output", function() return vim.fn.expand("%:t") == "model.bufferized.mlir" end)
  seen.shown = table.concat(vim.fn.getline(1, "$"), "\n")
  vim.fn.writefile({ vim.json.encode(seen) }, "seen.json")
end

local ok, problem = pcall(session)
if not ok then
  io.stderr:write(problem, "\n")
end
vim.cmd(ok and "quitall!" or "cquit!")
