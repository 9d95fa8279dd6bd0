--- Writes each string in some Lua files to a file of its own: lua seeds.lua FOLDER FILE...

local count = 0

local function save(text)
  if text and #text > 4 then
    count = count + 1
    local file <close> = assert(io.open(("%s/seed-%d"):format(arg[1], count), "wb"))
    file:write(text)
  end
end

for index = 2, #arg do
  local file <close> = assert(io.open(arg[index], "rb"))
  local code = file:read "a"
  for _, text in code:gmatch "%[(=*)%[\n?(.-)%]%1%]" do
    save(text)
  end
  for quoted in code:gmatch "([\"'][^\n]-[^\\\n][\"'])[,) ]" do
    local read = load("return " .. quoted, "seed", "t", {})
    save(read and select(2, pcall(read)))
  end
end
