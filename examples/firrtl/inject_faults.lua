--- Gives each UInt register of the main module an input, whose bits flip those that are written to it.

local fir = require("irhost").language "firrtl"

return function(circuit)
  local top = fir.instance_graph(circuit).top
  for register in top:find "DefRegister" do
    local width, kind = fir.width_of(register)
    if kind == "UIntType" and width then
      local fault = top:scope():fresh("fault_" .. register.name)
      top.ports:append(fir.port("input $NAME : UInt<$WIDTH>", { NAME = fault, WIDTH = width }))
      for _, use in ipairs(register:binding().writes) do
        local connect = use.parent
        if connect:is "Connect" then
          connect.expr = fir.expr("xor($VALUE, $FAULT)", { VALUE = connect.expr, FAULT = fault })
        end
      end
    end
  end
end
