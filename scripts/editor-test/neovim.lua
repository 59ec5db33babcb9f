-- Uses the server as a person does in Neovim: hover, edit without saving, take the quick fix.

local TIMEOUT_MS = 120000

local function await(what, is_done)
  assert(vim.wait(TIMEOUT_MS, is_done, 50), 'gave up waiting for ' .. what)
end

local function floating_text()
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    if vim.api.nvim_win_get_config(window).relative ~= '' then
      local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false)
      return table.concat(lines, '\n')
    end
  end
end

local function assert_has(text, part)
  assert(text:find(part, 1, true), ('no "%s" in:\n%s'):format(part, text))
end

vim.cmd.edit(arg[1] .. '/config/app.py')
await('the server', function()
  return #vim.lsp.get_clients({ bufnr = 0, name = 'ultragit' }) == 1
end)

await('the lens', function()
  return #vim.lsp.codelens.get({ bufnr = 0 }) == 1
end)
assert_has(vim.inspect(vim.lsp.codelens.get({ bufnr = 0 })), 'Relied on by is_expired')

vim.fn.search('REQUEST_TIMEOUT')
vim.cmd.normal('K')
await('the hover', floating_text)
print(floating_text() .. '\n')
assert_has(floating_text(), 'Card checks take up to 20 seconds')
assert_has(floating_text(), 'is_expired (jobs/lease.py:1)')

vim.cmd('substitute/25/60/')
await('the diagnostic', function()
  return #vim.diagnostic.get(0) == 1
end)
local diagnostic = vim.diagnostic.get(0)[1]
print(diagnostic.message .. '\n')
assert_has(diagnostic.message, '25 → 60')
assert(diagnostic.lnum == vim.fn.line('.') - 1, 'the diagnostic is on another line')

vim.lsp.buf.code_action({ apply = true })
await('the acknowledgement', function()
  return #vim.diagnostic.get(0) == 0
end)
assert(vim.bo.modified, 'the buffer was saved')
