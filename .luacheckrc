std = "lua54"
max_line_length = false -- stylua's concern
files["**/*.d.lua"] = { unused = false, unused_args = false }
