/* How each type is printed (see print/template.h), and the names that these templates work out. */
#include "lang/python/nodes.h"

#define SUITE(field) ":\n  {" field "}"
#define CLAUSE(keyword, field) "{if " field "}\n" keyword SUITE(field) "{endif}"
#define IN_PARENTHESES(test, inside) "{if " test "}({endif}" inside "{if " test "}){endif}"
#define DEFINITION(keyword) \
    "{if decorator_list}{decorator_list}\n{endif}" keyword " {name}" TYPE_PARAMETERS
#define TYPE_PARAMETERS "{if type_params}[{type_params:, }]{endif}"
#define FUNCTION "{args}{if returns} -> {returns}{endif}" SUITE("body")
#define FOR "for {target} in {iter}" SUITE("body") CLAUSE("else", "orelse")
#define WITH "with " IN_PARENTHESES("parenthesized", "{items:, }") SUITE("body")
#define TRY \
    "try" SUITE("body") "{if handlers}\n{handlers}{endif}" CLAUSE("else", "orelse") \
        CLAUSE("finally", "finalbody")
#define PIECES "{opening}{values:}{closing}"
#define FIELD_OF(value) \
    "\\{{if padded} {endif}" value "{if padded} {endif}{conversion_text}{format_spec}\\}"
#define DEFAULT "{if default_value} = {default_value}{endif}"

const char *const py_maps[PY_KIND_COUNT] = {
    [IR_SCALAR] = "{scalar_text}",
    [PY_Module] = "{body}",

    [PY_FunctionDef] = DEFINITION("def") FUNCTION,
    [PY_AsyncFunctionDef] = DEFINITION("async def") FUNCTION,
    [PY_ClassDef] = DEFINITION("class") "{if has_parentheses}({bases:, }){endif}" SUITE("body"),
    [PY_For] = FOR,
    [PY_AsyncFor] = "async " FOR,
    [PY_While] = "while {test}" SUITE("body") CLAUSE("else", "orelse"),
    [PY_If] = "{if_keyword} {test}" SUITE("body") "{if has_elif}\n{orelse}{else}" CLAUSE(
        "else", "orelse") "{endif}",
    [PY_With] = WITH,
    [PY_AsyncWith] = "async " WITH,
    [PY_Match] = "match {subject}" SUITE("cases"),
    [PY_Try] = TRY,
    [PY_TryStar] = TRY,
    [PY_ExceptHandler] =
        "except{if is_star}*{endif}{if type} {type}{endif}{if name} as {name}{endif}" SUITE("body"),
    [PY_match_case] = "case {pattern}{if guard} if {guard}{endif}" SUITE("body"),

    [PY_Return] = "return{if value} {value}{endif}",
    [PY_Delete] = "del {targets:, }",
    [PY_Assign] = "{targets: = } = {value}",
    [PY_TypeAlias] = "type {name}" TYPE_PARAMETERS " = {value}",
    [PY_AugAssign] = "{target} {symbol}= {value}",
    [PY_AnnAssign] = "{target}: {annotation}{if value} = {value}{endif}",
    [PY_Raise] = "raise{if exc} {exc}{endif}{if cause} from {cause}{endif}",
    [PY_Assert] = "assert {test}{if msg}, {msg}{endif}",
    [PY_Import] = "import {names:, }",
    [PY_ImportFrom] =
        "from {if dots}{dots}{endif}{module} import " IN_PARENTHESES("parenthesized", "{names:, }"),
    [PY_Global] = "global {names:, }",
    [PY_Nonlocal] = "nonlocal {names:, }",
    [PY_Expr] = "{value}",
    [PY_Pass] = "pass",
    [PY_Break] = "break",
    [PY_Continue] = "continue",

    [PY_BoolOp] = "{if was_and}{values: and }{else}{values: or }{endif}",
    [PY_NamedExpr] = "{target} := {value}",
    [PY_BinOp] = "{left} {symbol} {right}",
    [PY_UnaryOp] = "{symbol}{if op == Not} {endif}{operand}",
    [PY_Lambda] = "lambda{if args.args} {endif}{args}: {body}",
    [PY_IfExp] = "{body} if {test} else {orelse}",
    [PY_Dict] = "\\{{keys:, }\\}",
    [PY_Set] = "\\{{elts:, }\\}",
    [PY_ListComp] = "[{elt} {generators: }]",
    [PY_SetComp] = "\\{{elt} {generators: }\\}",
    [PY_DictComp] = "\\{{key}: {value} {generators: }\\}",
    [PY_GeneratorExp] = IN_PARENTHESES("not bare", "{elt} {generators: }"),
    [PY_Await] = "await {value}",
    [PY_Yield] = "yield{if value} {value}{endif}",
    [PY_YieldFrom] = "yield from {value}",
    [PY_Compare] = "{left} {ops: }",
    [PY_Call] = "{func}({args:, })",
    [PY_FormattedValue] = FIELD_OF("{value}"),
    [PY_Interpolation] = FIELD_OF("{if as_written}{str}{else}{value}{endif}"),
    [PY_JoinedStr] = PIECES,
    [PY_TemplateStr] = PIECES,
    [PY_Constant] = "{raw}",
    [PY_Attribute] = "{value}.{attr}",
    [PY_Subscript] = "{value}[{slice}]",
    [PY_Starred] = "*{value}",
    [PY_Name] = "{id}",
    [PY_List] = "[{elts:, }]",
    [PY_Tuple] = IN_PARENTHESES("not bare", "{elts:, }"),
    [PY_Slice] = "{lower}:{upper}{if has_second_colon}:{endif}{step}",

    [PY_comprehension] =
        "{if is_async}async {endif}for {target} in {iter}{if ifs} if {ifs: if }{endif}",
    [PY_arguments] = IN_PARENTHESES("not bare", "{posonlyargs:, }"),
    [PY_arg] = "{arg}{if annotation}: {annotation}{endif}",
    [PY_keyword] = "{if arg}{arg}={else}**{endif}{value}",
    [PY_alias] = "{name}{if asname} as {asname}{endif}",
    [PY_withitem] = "{context_expr}{if optional_vars} as {optional_vars}{endif}",

    [PY_TypeVar] = "{name}{if bound}: {bound}{endif}" DEFAULT,
    [PY_ParamSpec] = "**{name}" DEFAULT,
    [PY_TypeVarTuple] = "*{name}" DEFAULT,

    [PY_MatchValue] = "{value}",
    [PY_MatchSingleton] = "{if value == null}None{elseif value}True{else}False{endif}",
    [PY_MatchSequence] = "{if parenthesized}({elseif not bare}[{endif}{patterns:, }"
                         "{if parenthesized}){elseif not bare}]{endif}",
    [PY_MatchMapping] = "\\{{keys:, }{if rest}{if keys}, {endif}**{rest}{endif}\\}",
    [PY_MatchClass] = "{cls}({patterns:, })",
    [PY_MatchStar] = "*{if name}{name}{else}_{endif}",
    [PY_MatchAs] = "{if pattern}{pattern} as {endif}{if name}{name}{else}_{endif}",
    [PY_MatchOr] = "{patterns: | }",
};

static bool has_parentheses(IrTree *tree, IrId id) {
    return PY(ClassDef, tree, id)->bases || PY(ClassDef, tree, id)->parenthesized;
}

static bool has_second_colon(IrTree *tree, IrId id) {
    return PY(Slice, tree, id)->step || PY(Slice, tree, id)->spare_colon;
}

/* An operator that a pass changed is swapped in by py_joint(), which keeps the layout. */
static bool was_and(IrTree *tree, IrId id) {
    IrId parsed = ir_has(tree, id, IR_EDITED) ? ir_extra(tree, id)->origin : id;
    return py_word(tree, id, PY(BoolOp, tree, parsed)->op) == T_And;
}

static void write_if_keyword(IrTree *tree, IrId id, IrBuffer *out) {
    ir_buffer_string(out, PY(If, tree, id)->is_elif ? "elif" : "if");
}

static void write_spelling(IrTree *tree, IrId id, IrAtom op, IrBuffer *out) {
    const char *spelling = py_words[py_word(tree, id, op)].spelling;
    ir_buffer_text(out, spelling ? ir_text(spelling) : ir_atom_text(tree, op));
}

static void write_symbol(IrTree *tree, IrId id, IrBuffer *out) {
    const IrField *op = ir_type_field(ir_type(tree, id), ir_text("op"));
    write_spelling(tree, id, ir_slots(tree, id)[op->index], out);
}

static long number_in(const IrTree *tree, IrAtom number) {
    return strtol(ir_atom_text(tree, number).data, nullptr, 10);
}

static void write_dots(IrTree *tree, IrId id, IrBuffer *out) {
    ir_buffer_repeat(out, ir_text("."), (size_t)number_in(tree, PY(ImportFrom, tree, id)->level));
}

static void write_conversion(IrTree *tree, IrId id, IrBuffer *out) {
    long code = number_in(tree, PY(FormattedValue, tree, id)->conversion);
    if (code > 0) ir_buffer_format(out, "!%c", (int)code);
}

static void write_closing(IrTree *tree, IrId id, IrBuffer *out) {
    const char *quote = strpbrk(ir_atom_text(tree, PY(JoinedStr, tree, id)->opening).data, "'\"");
    if (quote) ir_buffer_string(out, quote);
}

/* A name, a mark, an operator of a comparison, or a hole: in a dict, that stands for `**`. */
static void write_scalar(IrTree *tree, IrId id, IrBuffer *out) {
    IrAtom value = ir_slots(tree, id)[0];
    unsigned outer = ir_kind(tree, ir_parent(tree, id));
    if (outer == PY_Compare) write_spelling(tree, id, value, out);
    else if (outer == PY_Dict) ir_buffer_string(out, "**");
    else if (value != IR_NULL) ir_buffer_text(out, ir_atom_text(tree, py_spelling(tree, value)));
}

const IrComputed py_computed[] = {
    {"symbol", .write = write_symbol},
    {"scalar_text", .write = write_scalar},
    {"if_keyword", .write = write_if_keyword},
    {"has_parentheses", has_parentheses},
    {"has_second_colon", has_second_colon},
    {"was_and", was_and},
    {"dots", .write = write_dots},
    {"conversion_text", .write = write_conversion},
    {"closing", .write = write_closing},
    {},
};
