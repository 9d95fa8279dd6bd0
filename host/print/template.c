#include "print/template.h"

#include "base/scan.h"
#include "print/filters.h"

enum { DEEPEST_SECTION = 32 };

/* An open `{if}`: its last test, and the chain of jumps to its end. Both are indices + 1. */
typedef struct {
    uint32_t test, jumps;
} Section;

typedef struct {
    IrTemplate *result;
    char *at; /* the template's own copy of the text; escapes are undone in place */
    char *line;
    IrText indent;
    Section sections[DEEPEST_SECTION];
    unsigned depth;
    IrError *error;
} Compiler;

static IrOp *emit(Compiler *c, IrOpKind kind) {
    IrOp *op = &c->result->ops[c->result->count++];
    *op = (IrOp){.kind = kind, .indent = c->indent};
    return op;
}

static bool is_name_start(char c) { return ir_is_letter(c) || c == '_'; }

static bool accept(Compiler *c, const char *text) {
    if (strncmp(c->at, text, strlen(text)) != 0) return false;
    c->at += strlen(text);
    return true;
}

static IrText read_while(Compiler *c, const char *extra) {
    const char *from = c->at;
    while (is_name_start(*c->at) || ir_is_digit(*c->at) || ir_is_one_of(*c->at, extra)) c->at++;
    return (IrText){from, (size_t)(c->at - from)};
}

/* Reads up to one of `ends`, and undoes escaped braces. */
static IrText read_until(Compiler *c, const char *ends) {
    char *from = c->at, *to = from;
    while (*c->at && !strchr(ends, *c->at)) {
        c->at += c->at[0] == '\\' && ir_is_one_of(c->at[1], "{}");
        *to++ = *c->at++;
    }
    return (IrText){from, (size_t)(to - from)};
}

static IrTest read_test(Compiler *c, const char *ends) {
    IrTest test = {.negated = accept(c, "not ")};
    test.path = read_while(c, ".");
    test.is_type = accept(c, " is ");
    if (test.is_type) test.operand = read_while(c, ".");
    else if (accept(c, " == ")) test.operand = read_until(c, ends);
    return test;
}

static void start_line(Compiler *c) {
    c->line = c->at;
    c->indent = (IrText){c->at, strspn(c->at, " \t")};
    c->at += c->indent.length;
}

static size_t line_end_length(const char *at) {
    return at[0] == '\r' && at[1] == '\n' ? 2 : *at == '\n';
}

/* After a conditional's tag that began at `tag`: passes over its line if that holds nothing else.
 * Each line's text is then followed by its own line end, and the next line by its
 * own indentation. */
static void pass_over_line(Compiler *c, const char *tag) {
    size_t blanks = strspn(c->at, " \t"), end = line_end_length(c->at + blanks);
    if (c->result->soft || tag != c->line + c->indent.length || (!end && c->at[blanks])) return;
    c->at += blanks + end;
    start_line(c);
}

static void land(Compiler *c, uint32_t *chain) {
    while (*chain) {
        IrOp *op = &c->result->ops[*chain - 1];
        *chain = op->target;
        op->target = c->result->count;
    }
}

static bool open_branch(Compiler *c, bool is_first, bool has_test) {
    if (is_first && c->depth == DEEPEST_SECTION)
        return ir_fail(c->error, (IrSpan){}, "more than %d nested {if}s", DEEPEST_SECTION);
    if (is_first) c->sections[c->depth++] = (Section){};
    Section *section = c->depth ? &c->sections[c->depth - 1] : nullptr;
    if (!is_first) {
        if (!section || !section->test)
            return ir_fail(c->error, (IrSpan){}, "{else} or {elseif} has no {if}");
        emit(c, IR_OP_JUMP)->target = section->jumps;
        section->jumps = c->result->count;
        land(c, &section->test);
    }
    if (has_test) {
        emit(c, IR_OP_UNLESS)->test = read_test(c, "}");
        section->test = c->result->count;
    }
    return true;
}

static bool close_section(Compiler *c) {
    if (!c->depth) return ir_fail(c->error, (IrSpan){}, "{endif} has no {if}");
    c->depth--;
    land(c, &c->sections[c->depth].test);
    land(c, &c->sections[c->depth].jumps);
    return true;
}

static bool compile_placeholder(Compiler *c) {
    IrOp *op = emit(c, IR_OP_FIELD);
    op->text = read_while(c, ".");
    if (ir_text_is(op->text, "super")) op->kind = IR_OP_SUPER;
    if (c->result->soft && ir_text_is(op->text, "inline")) op->kind = IR_OP_INLINE;
    op->optional = accept(c, "?");
    if (accept(c, " where ")) op->test = read_test(c, "|:}");
    for (unsigned count = 0; count < IR_FILTER_LIMIT && accept(c, "|"); count++)
        if (!(op->filters[count] = ir_filter_named(read_while(c, ""), c->error))) return false;
    op->separator = accept(c, ":") ? read_until(c, "}") : ir_text("\n");
    return true;
}

static bool is_conditional(const char *tag) {
    static const char *const tags[] = {"{if ", "{elseif ", "{else}", "{endif}"};
    for (size_t i = 0; i < IR_COUNT(tags); i++)
        if (!strncmp(tag, tags[i], strlen(tags[i]))) return true;
    return false;
}

static bool compile_tag(Compiler *c) {
    const char *tag = c->at;
    bool conditional = is_conditional(c->at++), right;
    if (!conditional) right = compile_placeholder(c);
    else if (accept(c, "if ")) right = open_branch(c, true, true);
    else if (accept(c, "elseif ")) right = open_branch(c, false, true);
    else if (accept(c, "else")) right = open_branch(c, false, false);
    else right = accept(c, "endif") && close_section(c);
    if (right && !accept(c, "}"))
        return ir_fail(c->error, (IrSpan){},
                       "expected '}' after '%.*s'; write \\{ for a plain brace",
                       (int)IR_MIN(c->at - tag, 60), tag);
    if (right && conditional) pass_over_line(c, tag);
    else if (right && tag == c->line + c->indent.length)
        c->result->ops[c->result->count - 1].is_alone = !*c->at || line_end_length(c->at);
    return right;
}

/* Soft text is split into tokens, which the lossless printer looks for in the source. */
static void compile_text(Compiler *c) {
    static const char single[] = "()[]{};,", stops[] = "()[]{};, \r\n\\\1";
    char *mark = c->result->soft && *c->at == IR_TOKEN_MARK ? strchr(c->at + 1, *c->at) : nullptr;
    if (mark) {
        emit(c, IR_OP_TEXT)->text = (IrText){c->at + 1, (size_t)(mark - c->at - 1)};
        c->at = mark + 1;
        return;
    }
    c->at += c->at[0] == '\\' && ir_is_one_of(c->at[1], "{}");
    const char *from = c->at++;
    if (!c->result->soft) c->at += strcspn(c->at, "{\\\r\n");
    else if (!strchr(single, *from))
        while (*c->at && !strchr(stops, *c->at) && ir_is_word(*c->at) == ir_is_word(*from)) c->at++;
    emit(c, IR_OP_TEXT)->text = (IrText){from, (size_t)(c->at - from)};
}

/* A hard template's indentation is text, unless the line is only a conditional's tag. */
static void compile_indent(Compiler *c) {
    const char *close = strchr(c->at, '}');
    const char *after = close ? close + 1 + strspn(close + 1, " \t") : nullptr;
    bool vanishes = is_conditional(c->at) && after && (!*after || line_end_length(after));
    if (c->indent.length && !vanishes && !line_end_length(c->at))
        emit(c, IR_OP_TEXT)->text = c->indent;
}

static bool compile(Compiler *c) {
    start_line(c);
    if (!c->result->soft && !*c->at) compile_indent(c); /* the blanks are the whole template */
    for (const char *indented = nullptr; *c->at;) {
        if (!c->result->soft && indented != c->line) compile_indent(c);
        indented = c->line;
        if (line_end_length(c->at)) {
            c->at += line_end_length(c->at);
            start_line(c);
            emit(c, IR_OP_NEWLINE);
        } else if (c->result->soft && accept(c, " ")) {
            emit(c, IR_OP_SPACE);
        } else if (c->at[0] == '{' && is_name_start(c->at[1])) {
            if (!compile_tag(c)) return false;
        } else {
            compile_text(c);
        }
    }
    return !c->depth || ir_fail(c->error, (IrSpan){}, "{if} has no {endif}");
}

IrTemplate *ir_template_compile(IrText text, bool soft, IrError *error) {
    if (memchr(text.data, 0, text.length)) {
        ir_fail(error, (IrSpan){}, "a template cannot hold a NUL byte");
        return nullptr;
    }
    size_t most_ops = 2;
    for (size_t i = 0; i < text.length; i++)
        most_ops += soft ? 1 : 3 * ir_is_one_of(text.data[i], "{\\\r\n");
    IrTemplate *result = ir_alloc(sizeof *result + most_ops * sizeof(IrOp) + text.length + 1);
    result->soft = soft;
    Compiler c = {.result = result, .error = error};
    c.at = memcpy(&result->ops[most_ops], text.data, text.length);
    if (compile(&c)) return result;
    free(result);
    return nullptr;
}
