--- A random item of a list, or a random word of a string.
return function(choices)
  if type(choices) == "string" then
    local words = {}
    for word in choices:gmatch "%S+" do
      words[#words + 1] = word
    end
    choices = words
  end
  return choices[math.random(#choices)]
end
