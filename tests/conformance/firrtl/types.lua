--- Checks `type_of` against the declarations: the two sides of a connection must have equivalent
--- types. Real files connect wide sources to narrow sinks in every version, so that is only counted.

local ir = require "irhost"
local fir = ir.language "firrtl"

local RESETS = { ResetType = true, UIntType = true, AsyncResetType = true }
local PROBES = { ProbeType = true, RWProbeType = true }

local function equivalent(sink, source)
  sink, source = fir.type_of(sink), fir.type_of(source)
  if sink:is "ResetType" or source:is "ResetType" then
    return RESETS[sink.type] and RESETS[source.type]
  elseif PROBES[sink.type] and PROBES[source.type] then
    return equivalent(sink.underlying, source.underlying)
  elseif sink.type ~= source.type then
    return sink:is "AnyRefPropertyType"
  elseif sink:is "VectorType" then
    return sink.size == source.size and equivalent(sink.tpe, source.tpe)
  elseif not sink:is "BundleType" then
    return true
  end
  for index, field in ipairs(sink.fields) do
    local twin = source.fields[index]
    if
      not (
        twin
        and twin.name == field.name
        and twin.flip == field.flip
        and equivalent(field.tpe, twin.tpe)
      )
    then
      return false
    end
  end
  return #sink.fields == #source.fields
end

return ir.pass {
  language = "firrtl",
  readonly = true,
  run = function(circuit, file)
    local counts = { all = 0, sized = 0, equal = 0, cut = 0, unknown = 0 }
    local function check(statement)
      local sink, source = statement.loc or statement.sink, statement.expr or statement.probeExpr
      local width, kind = fir.width_of(sink)
      local source_width, source_kind = fir.width_of(source)
      counts.all = counts.all + 1
      if kind == "UnknownType" or source_kind == "UnknownType" then
        counts.unknown = counts.unknown + 1
        statement:note "a type is unknown"
      elseif not equivalent(sink, source) then
        statement:error(("connects a %s to a %s"):format(source_kind, kind))
      elseif width and source_width then
        counts.sized = counts.sized + 1
        counts.equal = counts.equal + (width == source_width and 1 or 0)
        counts.cut = counts.cut + (width < source_width and 1 or 0)
      end
    end
    circuit:walk { Connect = check, ProbeDefine = check, PropAssign = check }
    file:collect(counts)
  end,
  report = function(files)
    local sum = {}
    for _, counts in ipairs(files) do
      for key, count in pairs(counts) do
        sum[key] = (sum[key] or 0) + count
      end
    end
    print(
      ("%d files, %d connections, %d of unknown type; of %d with two widths, %d equal and %d cut"):format(
        #files,
        sum.all,
        sum.unknown,
        sum.sized,
        sum.equal,
        sum.cut
      )
    )
  end,
}
