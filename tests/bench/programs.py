"""Seeded random programs in the language of examples/tiny, as trees and as text."""

import random

LEVELS = {"or": 1, "and": 2, "<": 3, "==": 3, "+": 4, "-": 4, "*": 5, "/": 5}
WORDS = ["count", "total", "index", "left", "right", "value", "size", "offset", "limit", "step"]


def node(type_name, **fields):
    return {"type": type_name, "fields": fields}


class Programs:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def name(self):
        return self.random.choice(WORDS) + str(self.random.randrange(40))

    def several(self, most, make, *arguments):
        return [make(*arguments) for _ in range(self.random.randint(1, most))]

    def expression(self, depth):
        roll = self.random.random()
        if depth and roll < 0.55:
            left, right = self.expression(depth - 1), self.expression(depth - 1)
            return node("Binary", left=left, operator=self.random.choice([*LEVELS]), right=right)
        if depth and roll < 0.65:
            arguments = self.several(3, self.expression, depth - 1)
            return node("Call", name=self.name(), arguments=arguments)
        if self.random.random() < 0.35:
            return node("Number", digits=self.random.randrange(5000))
        return node("Name", name=self.name())

    def statement(self, depth):
        roll, value = self.random.random(), self.expression(3)
        if depth and roll < 0.25:
            body = self.several(4, self.statement, depth - 1)
            return node("If" if roll < 0.15 else "While", test=value, body=body)
        if roll > 0.9:
            return node("Return", value=value)
        return node("Let" if roll < 0.6 else "Assign", name=self.name(), value=value)

    def function(self):
        parameters, body = self.several(3, self.name), self.several(8, self.statement, 3)
        return node("Function", name=self.name(), parameters=parameters, body=body)

    def functions(self, spell, size):
        """The texts of as many functions as fill `size` bytes."""
        while size > 0:
            text = spell(self.function())
            size -= len(text)
            yield text


def source(tree, indent="", level=0):
    kind, fields = tree["type"], tree["fields"]
    if kind == "Binary":
        own = LEVELS[fields["operator"]]
        left, right = (
            source(fields["left"], "", own + (own == 3)),
            source(fields["right"], "", own + 1),
        )
        text = f"{left} {fields['operator']} {right}"
        return f"({text})" if own < level else text
    if kind == "Call":
        return f"{fields['name']}({', '.join(map(source, fields['arguments']))})"
    if kind in ("Name", "Number"):
        return str(*fields.values())
    if "body" not in fields:
        head = "return" if kind == "Return" else f"{'let ' * (kind == 'Let')}{fields['name']} ="
        return f"{indent}{head} {source(fields['value'])};\n"
    if kind == "Function":
        head = f"# A function.\nfn {fields['name']}({', '.join(fields['parameters'])})"
    else:
        head = f"{kind.lower()} {source(fields['test'])}"
    body = "".join(source(each, indent + "  ") for each in fields["body"])
    return f"{indent}{head} {{\n{body}{indent}}}\n"
