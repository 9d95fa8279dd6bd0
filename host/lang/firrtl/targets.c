/* The targets in annotations and paths: `~Circuit|Module/instance:Module>name.field`, and the older
 * `Circuit.Module.name`. Only the names in them are rewritten, so the JSON keeps its layout.
 *
 * A History knows what each name meant at some moment. A circuit has one for the file as it was
 * read, and one for its inline annotations, which are rewritten only when they are next read: so
 * many renames cost one pass over them. */
#include "base/scan.h"
#include "ir/layout.h"
#include "lang/firrtl/analysis.h"
#include "lang/firrtl/mentions.h"

#include <strings.h>

typedef struct {
    IrMap meant;   /* (module or circuit, name then) -> the declaration, if it was renamed since */
    IrMap renamed; /* those declarations */
    IrAtom main;   /* the circuit's name then */
} History;

typedef struct {
    IrId circuit;
    History since_read, since_annotations;
    IrAtom annotations; /* as they were before `since_annotations` */
} Record;

enum { ANY_PATH = IR_TRUE };

/* Circuit.renames is an index into `records`, plus 1. */
typedef struct {
    IR_VEC(Record) records;
    FirMentions paths; /* by each word in them, and all by ANY_PATH */
} Renames;

typedef struct {
    IrTree *tree;
    IrScopes *scopes;
    IrId circuit;
    const History *history;
    IrBuffer *out;
    IrIds *found; /* may be null */
    const char *at, *end;
} Rewriter;

static void forget(History *history) {
    ir_map_free(&history->meant);
    ir_map_free(&history->renamed);
    *history = (History){};
}

static void free_renames(void *data) {
    Renames *renames = data;
    for (uint32_t i = 0; i < renames->records.count; i++) {
        forget(&renames->records.items[i].since_read);
        forget(&renames->records.items[i].since_annotations);
    }
    ir_vec_free(&renames->records);
    ir_map_free(&renames->paths);
    free(renames);
}

static Renames *renames_of(IrTree *tree) {
    uint64_t key = ir_key(IR_KEY_LANGUAGE, FIR_KEY_RENAMES, 0);
    if (!ir_tree_attachment(tree, key))
        ir_tree_attach(tree, (IrAttachment){key, ir_alloc(sizeof(Renames)), free_renames});
    return ir_tree_attachment(tree, key);
}

static Record *record_of(IrTree *tree, IrId circuit) {
    Renames *renames = renames_of(tree);
    if (!FIR(Circuit, tree, circuit)->renames) {
        ir_vec_push(&renames->records, (Record){circuit});
        FIR(Circuit, tree, circuit)->renames = renames->records.count;
    }
    return &renames->records.items[FIR(Circuit, tree, circuit)->renames - 1];
}

/* One target. */

static IrAtom take_name(Rewriter *r) {
    const char *from = r->at;
    while (r->at < r->end && ir_is_word(*r->at)) r->at++;
    return ir_string(r->tree, (IrText){from, (size_t)(r->at - from)});
}

static bool copy_mark(Rewriter *r, char mark) {
    if (r->at == r->end || *r->at != mark) return false;
    ir_buffer_char(r->out, *r->at++);
    return true;
}

/* Copies a name that `owner` had, as it is now. Returns its declaration, or 0. */
static IrId follow_name(Rewriter *r, IrId owner) {
    IrAtom name = take_name(r);
    IrId found = owner ? ir_map_get(&r->history->meant, ir_pair(owner, name)) : 0;
    if (!found) {
        found =
            fir_look_up(r->scopes, owner, name, owner == r->circuit ? FIR_MODULES : FIR_COMPONENTS);
        if (found && ir_map_get(&r->history->renamed, found)) found = 0;
    }
    ir_buffer_text(r->out, ir_atom_text(r->tree, found ? fir_name(r->tree, found) : name));
    if (found && r->found) ir_vec_push(r->found, found);
    return found;
}

/* A component, and its port if it is an instance. */
static bool follow_component(Rewriter *r, IrId module) {
    IrId found = follow_name(r, module);
    unsigned kind = ir_kind(r->tree, found);
    if (kind >= FIR_DefInstance && kind <= FIR_DefInstanceChoice && copy_mark(r, '.'))
        follow_name(r, fir_look_up(r->scopes, r->circuit, FIR(DefInstance, r->tree, found)->module,
                                   FIR_MODULES));
    return found;
}

static bool follow_circuit(Rewriter *r) {
    IrAtom now = FIR(Circuit, r->tree, r->circuit)->main;
    if (take_name(r) != (r->history->main ? r->history->main : now)) return false;
    ir_buffer_text(r->out, ir_atom_text(r->tree, now));
    return true;
}

/* After `~`: circuit? (`|` module (`/` instance `:` module)* (`>` name ...)?)? */
static bool follow_target(Rewriter *r) {
    if (!copy_mark(r, '|') && !(follow_circuit(r) && copy_mark(r, '|')))
        return r->at == r->end && r->out->length > 1;
    IrId module = follow_name(r, r->circuit);
    while (copy_mark(r, '/')) {
        follow_name(r, module);
        module = copy_mark(r, ':') ? follow_name(r, r->circuit) : 0;
    }
    if (!copy_mark(r, '>')) return r->at == r->end;
    follow_component(r, module);
    return true;
}

/* A file may be called `Top.v`, so the older form counts only if it names a module. A name by
 * itself counts only under a key that says what it is. */
static bool follow_older_form(Rewriter *r, IrText key) {
    if (ir_text_is(key, "module") && !memchr(r->at, '.', (size_t)(r->end - r->at)))
        return follow_name(r, r->circuit) && r->at == r->end;
    if (!follow_circuit(r)) return false;
    if (r->at == r->end) return ir_words_have("target circuit", key);
    IrId module = copy_mark(r, '.') ? follow_name(r, r->circuit) : 0;
    if (module && copy_mark(r, '.')) return follow_component(r, module);
    return module && r->at == r->end;
}

/* Whether `text` is a target. If so, `out` holds it as it must now be. */
static bool rewrite_target(Rewriter *r, IrText text, IrText key) {
    r->at = text.data;
    r->end = text.data + text.length;
    r->out->length = 0;
    if (!(copy_mark(r, '~') ? follow_target(r) : follow_older_form(r, key))) return false;
    ir_buffer_add(r->out, r->at, (size_t)(r->end - r->at));
    return true;
}

/* Many targets. */

/* Some writers of JSON escape `/` and `>`. False if any other escape shows that it is no target. */
static bool unescape(IrText text, IrBuffer *out) {
    out->length = 0;
    for (const char *at = text.data; at < text.data + text.length; at++) {
        char c = *at;
        if (c == '\\' && at[1] == '/') c = *++at;
        else if (c == '\\' && !strncasecmp(at, "\\u003e", 6)) c = '>', at += 5;
        else if (c == '\\') return false;
        ir_buffer_char(out, c);
    }
    return true;
}

/* The scan for the end of a string needs padding, so `json` is copied first. */
static void rewrite_json(Rewriter r, IrText json, IrBuffer *out) {
    IrBuffer padded = {}, plain = {}, target = {};
    ir_buffer_text(&padded, json);
    memset(ir_buffer_reserve(&padded, IR_SCAN_PADDING), 0, IR_SCAN_PADDING);
    const char *done = padded.data, *end;
    IrText key = ir_text("");
    r.out = &target;
    for (const char *at = done; (at = strchr(at, '"')) && (end = fir_string_end(at)); at = end) {
        IrText text = {at + 1, (size_t)(end - at - 2)};
        if (end[strspn(end, " \t\r\n")] == ':') {
            key = text;
        } else if (unescape(text, &plain) && rewrite_target(&r, ir_buffer_view(&plain), key) &&
                   !ir_text_equals(ir_buffer_view(&plain), ir_buffer_view(&target))) {
            ir_buffer_add(out, done, (size_t)(text.data - done));
            ir_buffer_text(out, ir_buffer_view(&target));
            done = end - 1;
        }
    }
    ir_buffer_add(out, done, (size_t)(padded.data + padded.length - done));
    ir_buffer_free(&padded);
    ir_buffer_free(&plain);
    ir_buffer_free(&target);
}

/* A path is `OMReferenceTarget:~...`, or the like. */
static void rewrite_paths(Rewriter r, IrAtom word) {
    IrIds paths = {};
    IrBuffer target = {}, whole = {};
    IrError unused;
    r.out = &target;
    fir_find_mentions(&renames_of(r.tree)->paths, word, &paths);
    for (uint32_t i = 0; i < paths.count; i++) {
        IrId path = paths.items[i];
        const char *text = ir_atom_text(r.tree, FIR(PathPropertyLiteral, r.tree, path)->value).data;
        const char *tilde = strchr(text, '~');
        if (!tilde || fir_circuit_of(r.tree, path) != r.circuit ||
            !rewrite_target(&r, ir_text(tilde), ir_text("")))
            continue;
        whole.length = 0;
        ir_buffer_format(&whole, "%.*s%s", (int)(tilde - text), text, ir_buffer_view(&target).data);
        ir_set_value(r.tree, path, FIR_FIELD(PathPropertyLiteral, value),
                     ir_string(r.tree, ir_buffer_view(&whole)), &unused);
    }
    ir_buffer_free(&target);
    ir_buffer_free(&whole);
    ir_vec_free(&paths);
}

static Rewriter rewriter(IrTree *tree, IrId circuit, const History *history) {
    IrScopes *scopes = fir_scopes(tree, circuit);
    ir_scope_of(scopes, circuit); /* has it read, which notes its paths */
    return (Rewriter){tree, scopes, circuit, history};
}

void fir_note_path(IrTree *tree, IrId path) {
    FirMentions *paths = &renames_of(tree)->paths;
    IrText text = ir_atom_text(tree, FIR(PathPropertyLiteral, tree, path)->value);
    fir_mention(paths, ANY_PATH, path);
    for (Rewriter r = {tree, .at = text.data, .end = text.data + text.length}; r.at < r.end; r.at++)
        fir_mention(paths, take_name(&r), path);
}

static void note_rename(IrTree *tree, History *history, IrId circuit, IrId declaration,
                        IrAtom old_name) {
    IrId owner = ir_parent(tree, declaration);
    while (owner != circuit && !fir_is_module(tree, owner)) owner = ir_parent(tree, owner);
    IrAtom main = FIR(Circuit, tree, circuit)->main;
    if (!history->main)
        history->main = owner == circuit && main == fir_name(tree, declaration) ? old_name : main;
    if (ir_map_get(&history->renamed, declaration)) return;
    ir_map_set(&history->renamed, declaration, true);
    if (!ir_map_get(&history->meant, ir_pair(owner, old_name)))
        ir_map_set(&history->meant, ir_pair(owner, old_name), declaration);
}

void fir_follow_rename(IrTree *tree, IrId declaration, IrAtom old_name) {
    IrId circuit = fir_circuit_of(tree, declaration);
    if (!ir_is_within(tree, declaration, circuit)) return;
    Record *record = record_of(tree, circuit);
    IrAtom annotations = FIR(Circuit, tree, circuit)->annotations;
    if (annotations && annotations != IR_LAZY) {
        forget(&record->since_annotations);
        record->annotations = annotations;
        /* No name changes with it, so this is not recorded as a change. */
        ir_layout_remember(tree, circuit, FIR_FIELD(Circuit, annotations));
        FIR(Circuit, tree, circuit)->annotations = IR_LAZY;
    }
    History single = {};
    note_rename(tree, &record->since_read, circuit, declaration, old_name);
    note_rename(tree, &record->since_annotations, circuit, declaration, old_name);
    note_rename(tree, &single, circuit, declaration, old_name);
    if (renames_of(tree)->paths.count) rewrite_paths(rewriter(tree, circuit, &single), old_name);
    forget(&single);
}

IrAtom fir_current_annotations(IrTree *tree, IrId circuit) {
    const Record *record = record_of(tree, circuit);
    IrBuffer text = {};
    rewrite_json(rewriter(tree, record->circuit, &record->since_annotations),
                 ir_atom_text(tree, record->annotations), &text);
    IrAtom annotations = ir_string(tree, ir_buffer_view(&text));
    ir_buffer_free(&text);
    return annotations;
}

void fir_copied(IrTree *tree, IrId copy) {
    if (ir_kind(tree, copy) != FIR_Circuit) return;
    ir_value(tree, copy, FIR_FIELD(Circuit, annotations));
    FIR(Circuit, tree, copy)->renames = 0;
}

void fir_retarget(IrTree *tree, IrId circuit, IrText json, IrBuffer *out) {
    rewrite_json(rewriter(tree, circuit, &record_of(tree, circuit)->since_read), json, out);
}

void fir_find_targeted(IrTree *tree, IrId circuit, IrText json, IrIds *out) {
    IrText inline_json =
        ir_atom_text(tree, ir_value(tree, circuit, FIR_FIELD(Circuit, annotations)));
    IrBuffer unused = {};
    Rewriter r = rewriter(tree, circuit, &(History){});
    r.found = out;
    rewrite_json(r, inline_json, &unused);
    rewrite_paths(r, ANY_PATH);
    r.history = &record_of(tree, circuit)->since_read;
    rewrite_json(r, json, &unused);
    ir_buffer_free(&unused);
}
