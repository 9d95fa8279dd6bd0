/* Where a space, a comma or a semicolon is needed for text to be read as it is meant. */
#include "base/scan.h"
#include "lang/javascript/nodes.h"
#include "lang/javascript/text.h"

static IrText first_word(IrText text) {
    size_t length = 0;
    while (length < text.length && ir_is_word(text.data[length])) length++;
    return (IrText){text.data, length};
}

/* The end of `text`, if that is a short word. */
static IrText last_word(IrText text) {
    size_t start = text.length;
    while (start && text.length - start < 32 && ir_is_word(text.data[start - 1])) start--;
    return (IrText){text.data + start, text.length - start};
}

/* An operator that is a word would run into a regular expression's flags, or into `1.` */
static bool starts_with_word_operator(IrText text) {
    return ir_words_have("in instanceof of as satisfies", first_word(text));
}

bool js_would_join(IrText before, IrText next) {
    char a = before.data[before.length - 1], b = next.data[0];
    switch (a) {
    case '.': {
        IrText digits = ir_is_one_of(b, "ioas")
                            ? last_word((IrText){before.data, before.length - 1})
                            : (IrText){};
        return digits.length && ir_is_digit(digits.data[0]) && starts_with_word_operator(next);
    }
    case '+': return b == '+';
    case '-':
        return b == '-' || (b == '>' && before.length > 1 && before.data[before.length - 2] == '-');
    case '/': return b == '/' || b == '*' || starts_with_word_operator(next);
    case '<': return b == '<' || b == '!';
    case '>': return b == '=';
    case '!':
        return b == '=' || (b == '-' && before.length > 1 && before.data[before.length - 2] == '<');
    default:
        return (ir_is_word(b) || b == '\\') && ir_is_word(a) && !ir_text_is(before, "\xEF\xBB\xBF");
    }
}

IrLastSeparator js_last_separator(const IrTree *tree, IrId item) {
    if (ir_kind(tree, item) == IR_SCALAR) return IR_LAST_ALWAYS;
    unsigned owner = ir_kind(tree, ir_parent(tree, item));
    switch (owner) {
    case JS_SequenceExpression:
    case JS_VariableDeclaration:
    case JS_ClassDeclaration:
    case JS_ClassExpression:
    case JS_TSInterfaceDeclaration:
    case JS_TSUnionType:
    case JS_TSIntersectionType:
    case JS_TSTypeParameterInstantiation: return IR_LAST_NEVER;
    case JS_TSTypeParameterDeclaration:
        return ts_looks_like_tag(tree, item) ? IR_LAST_ALWAYS : IR_LAST_AS_WRITTEN;
    default: return ir_kind(tree, item) == JS_RestElement ? IR_LAST_NEVER : IR_LAST_AS_WRITTEN;
    }
}

bool js_joins_header(const IrTree *tree, IrId body) {
    if (ir_kind(tree, body) != JS_BlockStatement || JS(BlockStatement, tree, body)->added)
        return false;
    return ir_text_base(tree)[ir_extra(tree, body)->place.from] != '{';
}

bool js_ends_with_semicolon(const IrTree *tree, IrId id) {
    for (;;) {
        const uint32_t *slots = ir_slots(tree, id);
        switch (ir_kind(tree, id)) {
        case JS_VariableDeclaration: return !js_is_loop_head(tree, id);
        case JS_IfStatement:
            id = JS(IfStatement, tree, id)->alternate ? JS(IfStatement, tree, id)->alternate
                                                      : JS(IfStatement, tree, id)->consequent;
            break;
        case JS_WithStatement:
        case JS_WhileStatement:
        case JS_LabeledStatement: id = slots[JS_FIELD(WhileStatement, body)]; break;
        case JS_ForStatement: id = JS(ForStatement, tree, id)->body; break;
        case JS_ForInStatement:
        case JS_ForOfStatement: id = JS(ForInStatement, tree, id)->body; break;
        case JS_SwitchCase: id = ir_last(tree, JS(SwitchCase, tree, id)->consequent); break;
        case JS_ExportNamedDeclaration:
        case JS_ExportDefaultDeclaration:
            if (!js_is(tree, slots[0], JS_DECLARATION)) return true;
            id = slots[0];
            break;
        case JS_MethodDefinition:
        case JS_TSAbstractMethodDefinition: id = JS(MethodDefinition, tree, id)->value; break;
        case JS_TSModuleDeclaration: return !TS(TSModuleDeclaration, tree, id)->body;
        case JS_AccessorProperty:
        case JS_TSAbstractAccessorProperty:
        case JS_TSAbstractPropertyDefinition:
        case JS_TSEmptyBodyFunctionExpression:
        case JS_TSDeclareFunction:
        case JS_TSTypeAliasDeclaration:
        case JS_TSImportEqualsDeclaration:
        case JS_TSExportAssignment:
        case JS_TSNamespaceExportDeclaration:
        case JS_ExpressionStatement:
        case JS_DebuggerStatement:
        case JS_ReturnStatement:
        case JS_BreakStatement:
        case JS_ContinueStatement:
        case JS_ThrowStatement:
        case JS_DoWhileStatement:
        case JS_PropertyDefinition:
        case JS_ImportDeclaration:
        case JS_ExportAllDeclaration: return true;
        default: return false;
        }
    }
}

/* What ends in a type ends with its line, whatever follows, so only a new neighbour matters. */
static bool is_open_signature(const IrTree *tree, IrId id, IrText printed) {
    return ir_next(tree, id) && !ir_is_one_of(printed.data[printed.length - 1], ",;") &&
           (ir_has(tree, ir_parent(tree, id), IR_EDITED | IR_NEW) || ir_has(tree, id, IR_MOVED) ||
            ir_has(tree, ir_next(tree, id), IR_MOVED));
}

/* One `if` speaks for a whole chain, which keeps long ones linear: the last that has changed, or
 * else the first. */
static bool is_answered_for(const IrTree *tree, IrId id) {
    return ir_has(tree, JS(IfStatement, tree, id)->alternate, IR_DIRTY) ||
           (JS_IS_AT(tree, id, IfStatement, alternate) &&
            !ir_has(tree, ir_parent(tree, id), IR_DIRTY));
}

bool js_is_open(const IrTree *tree, IrId id, IrText printed) {
    if (js_is(tree, id, JS_EXPRESSION)) return false;
    if (js_is(tree, id, JS_TYPE_ELEMENT) ||
        (ir_kind(tree, id) == JS_TSTypeAliasDeclaration && ir_in_list(tree, id)))
        return is_open_signature(tree, id, printed);
    if (ir_kind(tree, id) == JS_IfStatement && is_answered_for(tree, id)) return false;
    return printed.length && printed.data[printed.length - 1] != ';' &&
           js_ends_with_semicolon(tree, id);
}

static IrId last_child(const IrTree *tree, IrId id) {
    IrId last = 0;
    IR_EACH_CHILD (child, tree, id) last = child;
    return last;
}

/* TypeScript takes `(a)` and a `{` on the next line for an arrow function that lacks its `=>`. */
bool js_must_close(const IrTree *tree, IrId id) {
    if (!js_is_typed(tree, id)) return false;
    IrId end = id;
    while (end && !ir_has(tree, end, IR_GROUPED | IR_WRAPPED))
        end = js_is(tree, end, JS_EXPRESSION) ? js_last_operand(tree, end) : last_child(tree, end);
    while (end && ir_parent(tree, id) && !ir_in_list(tree, id)) id = ir_parent(tree, id);
    return end && ir_kind(tree, ir_next(tree, id)) == JS_BlockStatement;
}

/* Passes space and comments, and tells whether a line ended. A comment may hold a NUL. */
static const char *next_token(const char *at, const char *limit, bool *line_ended) {
    for (;;) {
        const char *end = at + (ir_is_space(*at)              ? 1
                                : js_is_separator(at)         ? 3
                                : !strncmp(at, "\xC2\xA0", 2) ? 2
                                                              : 0);
        if (!strncmp(at, "//", 2) || !strncmp(at, "<!--", 4) ||
            (*line_ended && !strncmp(at, "-->", 3)))
            while (end < limit && !ir_is_line_end(*end) && !js_is_separator(end)) end++;
        if (!strncmp(at, "/*", 2) && (end = memmem(at + 2, (size_t)(limit - at - 2), "*/", 2)))
            end += 2;
        if (!end || end == at) return at;
        for (; at < end; at++) *line_ended |= ir_is_line_end(*at) || js_is_separator(at);
    }
}

size_t js_terminator_at(IrText output, size_t end) {
    bool line_ended = false;
    const char *at = next_token(output.data + end, output.data + output.length, &line_ended);
    IrText next = first_word((IrText){at, output.length - (size_t)(at - output.data)});
    if (at == output.data + output.length || *at == '}') return SIZE_MAX;
    /* These words would go on to modify or declare what the next line starts with. */
    if (!line_ended || *at == ';' ||
        ir_words_have("get set static let accessor", last_word((IrText){output.data, end})))
        return end;
    bool is_update = (*at == '+' || *at == '-') && at[1] == *at;
    bool runs_on = (ir_is_one_of(*at, "([`+-*/<") && !is_update) ||
                   ir_words_have("in instanceof", next) ||
                   (output.data[end - 1] == '}' && ir_text_is(next, "from"));
    return runs_on ? (size_t)(at - output.data) : SIZE_MAX;
}
