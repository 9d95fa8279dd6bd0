/* RFC 8259. The parser does not recurse: the open containers are the parent links of the tree. */
#include "base/scan.h"
#include "base/unicode.h"
#include "ir/parser.h"
#include "lang/json/json.h"

/* The values of an open object's members "type" and "fields", which decide its form. */
typedef struct {
    IrId type, fields;
} FormMembers;

typedef struct {
    IrParser base;
    const char *at;
    IrId open; /* the object, member, array or document that the next value goes in; or 0 */
    IrId root;
    bool is_snippet;
    IrAtom type_key, fields_key;
    IR_VEC(FormMembers) objects;
    IrBuffer text;
} Parser;

static uint32_t position(const Parser *p, const char *at) { return (uint32_t)(at - p->base.text); }

[[noreturn]] static void refuse(Parser *p, const char *at, const char *cause) {
    ir_parser_fail(&p->base, (IrSpan){position(p, at), position(p, at) + 1}, "%s", cause);
}

[[noreturn]] static void expected(Parser *p, const char *what, IrId unclosed) {
    const char *at = p->at, *end = at + 1;
    if (at[0] == '/' && ir_is_one_of(at[1], "/*")) refuse(p, at, "JSON has no comments");
    if (at[0] == '\'') refuse(p, at, "JSON's strings are in double quotes");
    while (ir_is_word(*at) && ir_is_word(*end)) end++;
    ir_parser_expected(&p->base, (IrSpan){position(p, at), position(p, end)}, what,
                       ir_node(p->base.tree, unclosed)->span.from);
}

static inline char skip_space(Parser *p) {
    const char *at = p->at + (*p->at == ' ');
    while ((uint8_t)*at <= ' ' && (ir_is_line_end(*at) || ir_is_blank(*at)))
        at = ir_scan_blanks(at + 1);
    return *(p->at = at);
}

static inline const char *scan_plain(const char *at) {
    IR_SCAN_UNTIL(at, (bytes == '"') | (bytes == '\\') | (bytes < ' '))
}

static const char *read_escape(Parser *p, const char *at) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    if (ir_is_one_of(at[1], letters)) {
        ir_buffer_char(&p->text, meanings[strchr(letters, at[1]) - letters]);
        return at + 2;
    }
    if (at[1] != 'u') refuse(p, at, "JSON has no such escape; a backslash is written \\\\");
    int32_t character = 0;
    for (int i = 2; i < 6; i++) {
        if (ir_digit_value(at[i]) > 15) refuse(p, at, "\\u takes four hexadecimal digits");
        character = character * 16 + (int32_t)ir_digit_value(at[i]);
    }
    ir_utf8_add(&p->text, character);
    return at + 6;
}

static IrAtom read_escaped_string(Parser *p, const char *quote) {
    p->text.length = 0;
    for (const char *from = quote + 1, *at;; from = read_escape(p, at)) {
        at = scan_plain(from);
        ir_buffer_add(&p->text, from, (size_t)(at - from));
        p->at = at + 1;
        if (*at == '"') return ir_string(p->base.tree, ir_buffer_view(&p->text));
        if (ir_is_line_end(*at) || position(p, at) == p->base.source->span.to)
            refuse(p, quote, "this string is not closed on its line");
        if (*at != '\\') refuse(p, at, "a control character in a string must be escaped");
    }
}

static inline IrAtom read_string(Parser *p) {
    const char *from = p->at + 1, *to = scan_plain(from);
    if (IR_UNLIKELY(*to != '"')) return read_escaped_string(p, p->at);
    p->at = to + 1;
    return ir_atoms_add_padded(&p->base.tree->atoms, from, (size_t)(to - from));
}

static void read_digits(Parser *p) {
    if (!ir_is_digit(*p->at)) expected(p, "a digit", 0);
    while (ir_is_digit(*p->at)) p->at++;
}

/* number = [ minus ] int [ frac ] [ exp ] */
static IrAtom read_number(Parser *p) {
    const char *from = p->at;
    p->at += *p->at == '-';
    if (p->at[0] == '0' && ir_is_digit(p->at[1])) refuse(p, from, "a number cannot start with 0");
    read_digits(p);
    if (*p->at == '.') p->at++, read_digits(p);
    if ((*p->at | 32) == 'e') p->at += 1 + ir_is_one_of(p->at[1], "+-"), read_digits(p);
    return ir_atoms_add(&p->base.tree->atoms, IR_ATOM_NUMBER,
                        (IrText){from, (size_t)(p->at - from)});
}

static IrAtom read_hole(Parser *p) {
    IrText text = {p->at, (size_t)(ir_scan_hole(p->at) - p->at)};
    bool is_value = ir_kind(p->base.tree, p->open) == KIND_JSONMember &&
                    JSON(Member, p->base.tree, p->open)->key;
    if (is_value && ir_text_starts(text, "$$$"))
        refuse(p, p->at, "a $$$NAME stands for items or members, not for one value");
    p->at += text.length;
    return ir_string(p->base.tree, text);
}

static IrAtom read_scalar(Parser *p) {
    if (*p->at == '"') return read_string(p);
    if (*p->at == '-' || ir_is_digit(*p->at)) return read_number(p);
    for (IrAtom constant = IR_TRUE; constant <= IR_NULL; constant++) {
        IrText text = ir_atom_text(p->base.tree, constant);
        if (*p->at != *text.data || memcmp(p->at, text.data, text.length) != 0) continue;
        p->at += text.length;
        return constant;
    }
    if (p->is_snippet && ir_scan_hole(p->at) > p->at) return read_hole(p);
    expected(p, "a value", 0);
}

/* A node that starts here, in the open one. */
static inline IrId add(Parser *p, unsigned kind) {
    IrTree *tree = p->base.tree;
    IrId id = ir_node_new(tree, &p->base.schema->types[kind], (IrSpan){position(p, p->at)});
    if (IR_UNLIKELY(!p->open)) return p->root = id;
    const IrType *outer = &p->base.schema->types[ir_kind(tree, p->open)];
    IrId *slot = &ir_slots(tree, p->open)[outer->chains[0]];
    ir_node(tree, id)->parent = p->open;
    ir_node(tree, id)->field = outer->chains[0];
    if (outer->list_mask) ir_chain_append(tree, slot, id);
    else *slot = id;
    return id;
}

/* Ends the open node here. */
static inline void close_open(Parser *p) {
    IrNode *node = ir_node(p->base.tree, p->open);
    node->span.to = position(p, p->at);
    p->open = node->parent;
}

/* member = string name-separator value
 * In a snippet, `$$$NAME` is a member with no key. */
static void open_member(Parser *p) {
    bool has_key = skip_space(p) == '"';
    if (!has_key && !(p->is_snippet && !strncmp(p->at, "$$$", 3)))
        expected(p, "a name in double quotes", 0);
    p->open = add(p, KIND_JSONMember);
    if (!has_key) return;
    JSON(Member, p->base.tree, p->open)->key = read_string(p);
    if (skip_space(p) != ':') expected(p, "':'", 0);
    p->at++;
}

static void close_member(Parser *p) {
    const JSONMember *member = JSON(Member, p->base.tree, p->open);
    if (member->key == p->type_key) ir_vec_last(&p->objects).type = member->value;
    if (member->key == p->fields_key) ir_vec_last(&p->objects).fields = member->value;
    close_open(p);
}

/* Reads up to the end of a scalar, or of the opener of an empty container. */
static void descend(Parser *p) {
    for (;;) {
        char c = skip_space(p);
        if (c != '{' && c != '[') break;
        p->open = add(p, c == '{' ? KIND_JSONObject : KIND_JSONArray);
        p->at++;
        if (c == '{') ir_vec_push(&p->objects, (FormMembers){});
        if (skip_space(p) == (c == '{' ? '}' : ']')) return;
        if (c == '{') open_member(p);
    }
    IrId id = add(p, IR_SCALAR);
    ir_slots(p->base.tree, id)[0] = read_scalar(p);
    ir_node(p->base.tree, id)->span.to = position(p, p->at);
}

/* Closes what ends here. Returns whether another value follows. */
static bool ascend(Parser *p) {
    IrTree *tree = p->base.tree;
    for (; p->open; close_open(p)) {
        if (ir_kind(tree, p->open) == KIND_JSONDocument) continue;
        if (ir_kind(tree, p->open) == KIND_JSONMember) close_member(p);
        bool is_object = ir_kind(tree, p->open) == KIND_JSONObject;
        char closer = is_object ? '}' : ']';
        if (skip_space(p) == ',') {
            const char *comma = p->at++;
            if (skip_space(p) == closer)
                refuse(p, comma, "JSON allows no comma after the last item");
            if (is_object) open_member(p);
            return true;
        }
        if (*p->at != closer) expected(p, is_object ? "',' or '}'" : "',' or ']'", p->open);
        p->at++;
        FormMembers members = is_object ? ir_vec_pop(&p->objects) : (FormMembers){};
        if (members.type) json_classify(tree, p->open, members.type, members.fields);
    }
    return false;
}

static IrId read_value(Parser *p) {
    do descend(p);
    while (ascend(p));
    return p->root;
}

static bool is_at_end(Parser *p) {
    skip_space(p);
    return position(p, p->at) == p->base.source->span.to;
}

/* snippet = [ value *( value-separator value ) ] */
static void read_snippet(Parser *p) {
    IrId first = 0;
    for (bool more = !is_at_end(p); more; p->at += more) {
        ir_chain_append(p->base.tree, &first, read_value(p));
        more = skip_space(p) == ',';
    }
    p->root = first;
}

/* JSON-text = ws value ws */
static bool parse_text(Parser *p) {
    if (setjmp(p->base.fail)) return false;
    if (!p->is_snippet && skip_space(p) != '{') p->open = add(p, KIND_JSONDocument);
    if (p->is_snippet) read_snippet(p);
    else read_value(p);
    if (!is_at_end(p)) expected(p, "the end of the file", 0);
    return true;
}

bool json_parse(IrTree *tree, const IrSchema *schema, const IrSource *source, unsigned goal,
                IrId *result, IrError *error) {
    Parser p = {.at = ir_text_base(tree) + source->start,
                .is_snippet = goal != IR_GOAL_FILE,
                .type_key = ir_string(tree, ir_text("type")),
                .fields_key = ir_string(tree, ir_text("fields"))};
    ir_parser_init(&p.base, tree, schema, source, error);
    bool parsed = parse_text(&p);
    *result = p.root;
    ir_vec_free(&p.objects);
    ir_buffer_free(&p.text);
    return parsed;
}
