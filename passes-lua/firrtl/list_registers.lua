--- Prints each register as `Module.name : type`.

local ir = require "irhost"

return ir.pass {
  description = "lists the registers of each module",
  language = "firrtl",
  readonly = true,
  visit = {
    DefRegister = function(register)
      print(
        ("%s.%s : %s"):format(
          register:ancestor("DefModule").name,
          register.name,
          register.tpe:text()
        )
      )
    end,
  },
  tests = {
    {
      require "firrtl.lib.sample" "reg r : UInt<8>, clock\nwhen c :\n  regreset s : SInt[2], clock, c, s",
      "Top.r : UInt<8>\nTop.s : SInt[2]\n",
    },
  },
}
