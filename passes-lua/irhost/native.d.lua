---@meta irhost.native
--- Types for what bindings/ gives to Lua. Each function is described where it is written, in C.

---@class ir.Location
---@field file string
---@field line integer
---@field column integer
---@field end_line integer
---@field end_column integer

---@class ir.Comment
---@field text string without its delimiters
---@field block boolean
---@field trailing boolean
---@field location ir.Location? nil if a pass added it
---@field remove fun(self: ir.Comment)

---@alias ir.Items ir.Node|ir.Node[]|ir.List
---@alias ir.Handler fun(node: ir.Node, file?: ir.File): any
---@alias ir.Visitor table<string, ir.Handler|{ enter?: ir.Handler, leave?: ir.Handler }>

---@class ir.List
---@field [integer] ir.Node
---@field append fun(self: ir.List, items: ir.Items)
---@field insert fun(self: ir.List, position: integer, items: ir.Items)
---@field remove fun(self: ir.List, position?: integer): ir.Node?

---@class ir.Scope
---@field kind string
---@field node ir.Node that opens it
---@field parent ir.Scope?
---@field bindings ir.Binding[]
---@field unresolved ir.Node[] uses of names that nothing declares; only the outermost scope has any
---@field dynamic boolean whether code that is made at run time can see its names
---@field lookup fun(self: ir.Scope, name: string): ir.Binding?
---@field fresh fun(self: ir.Scope, prefix?: string): string

---@class ir.Binding
---@field name string
---@field kind string
---@field scope ir.Scope
---@field declarations ir.Node[]
---@field references ir.Node[]
---@field writes ir.Node[]
---@field declaration ir.Node the first of its declarations
---@field is_read boolean whether any node reads it
---@field pinned boolean whether it may be used in ways that `references` does not show
---@field rename fun(self: ir.Binding, name: string)
---@field can_rename fun(self: ir.Binding, name: string): boolean, string?

---@class ir.Node
---@field type string
---@field parent ir.Node?
---@field [string] any its fields
---@field get fun(self: ir.Node, name: string): any
---@field set fun(self: ir.Node, name: string, value: any)
---@field is fun(self: ir.Node, type_or_category: string): boolean
---@field text fun(self: ir.Node): string
---@field in_list fun(self: ir.Node): boolean
---@field field fun(self: ir.Node): string?
---@field prev fun(self: ir.Node): ir.Node?
---@field next fun(self: ir.Node): ir.Node?
---@field ancestor fun(self: ir.Node, type_or_category: string): ir.Node?
---@field equals fun(self: ir.Node, other: ir.Node): boolean
---@field location fun(self: ir.Node): ir.Location?
---@field comments fun(self: ir.Node, which?: "own"|"all"): ir.Comment[]
---@field add_comment fun(self: ir.Node, text: string, options?: { block?: boolean, trailing?: boolean })
---@field walk fun(self: ir.Node, visitor: ir.Visitor): ir.Node
---@field map fun(self: ir.Node, category: string, f: ir.Handler): ir.Node
---@field foreach fun(self: ir.Node, category: string, f: fun(child: ir.Node): any)
---@field find fun(self: ir.Node, type_or_pattern: string): fun(): ir.Node, ir.Captures
---@field match fun(self: ir.Node, pattern: string): ir.Captures?
---@field scope fun(self: ir.Node): ir.Scope
---@field binding fun(self: ir.Node): ir.Binding?
---@field access fun(self: ir.Node): boolean, boolean, boolean whether a name is read, written, declared
---@field cfg fun(self: ir.Node): ir.Cfg
---@field unreachable fun(self: ir.Node): ir.Node[]
---@field precedes fun(self: ir.Node, other: ir.Node): boolean
---@field replace fun(self: ir.Node, items: ir.Items): any
---@field remove fun(self: ir.Node)
---@field insert_before fun(self: ir.Node, items: ir.Items)
---@field insert_after fun(self: ir.Node, items: ir.Items)
---@field clone fun(self: ir.Node): ir.Node
---@field free fun(self: ir.Node)
---@field error fun(self: ir.Node, text: string)
---@field warn fun(self: ir.Node, text: string)
---@field note fun(self: ir.Node, text: string)

---@class ir.native
---@field null userdata
---@field kept_line_end string
---@field output file*
---@field node_methods table<string, function>
---@field list_methods table<string, function>
---@field firrtl table<string, function>
---@field [string] fun(...: any): ...
local native = {}

return native
