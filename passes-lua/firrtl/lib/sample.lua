--- For the tests of the bundled passes.

local HEADER = [[
FIRRTL version 4.0.0
circuit Top :%s
  public module Top :
    input clock : Clock
    input c : UInt<1>
    input a : UInt<8>
    output o : UInt<8>
]]

--- A circuit whose one module has these statements, and perhaps a DontTouch on one name.
---@param body string
---@param untouchable? string
---@return string
return function(body, untouchable)
  local annotation = '%%[[{"class":"firrtl.transforms.DontTouchAnnotation","target":"~|Top>%s"}]]'
  return HEADER:format(untouchable and annotation:format(untouchable) or "")
    .. body:gsub("[^\n]+", "    %0")
    .. "\n"
end
