local function say(label, text)
  io.stdout:write(label, ': ', text, '\n')
end

local function ours()
  return vim.tbl_filter(function(d) return d.source == 'roofline' end, vim.diagnostic.get(0))
end

local function wait_for(count)
  assert(vim.wait(120000, function() return #ours() == count end), 'no diagnostics came')
  local last = ours()[count]
  local level = vim.diagnostic.severity[last.severity]
  return ('%d:%d %s %s %s'):format(last.lnum + 1, last.col + 1, level, last.code, last.message)
end

local function ask(method, extra)
  local parameters = { textDocument = { uri = vim.uri_from_bufnr(0) } }
  local answers = vim.lsp.buf_request_sync(0, method, vim.tbl_extend('force', parameters, extra), 120000)
  return answers[1].result
end

local name = { line = 2, character = 17 }
say('opened', wait_for(1))
say('lens', ask('textDocument/codeLens', {})[1].command.title)
say('hover', ask('textDocument/hover', { position = name }).contents.value:match('flops +([^\n]*)'))

vim.cmd('normal! 11Gf*wcl/* é😀 */ 32')
say('typed', wait_for(2))

local span = { start = name, ['end'] = name }
for _, action in ipairs(ask('textDocument/codeAction', { range = span, context = { diagnostics = {} } })) do
  if action.title:find('roofline') then
    vim.lsp.util.apply_workspace_edit(action.edit, 'utf-16')
  end
end
say('action', vim.fn.getline(3))
say('left', wait_for(1))
vim.cmd('quitall!')
