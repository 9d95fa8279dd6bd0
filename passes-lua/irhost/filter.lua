--- The filters of templates, for maps that are functions: `ir.filter("c", text)` is `{text|c}`.

return { new = require("irhost.mapset").filter }
