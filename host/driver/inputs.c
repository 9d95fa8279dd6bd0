#include "driver/inputs.h"

#include "driver/depends.h"
#include "driver/files.h"
#include "driver/ignores.h"
#include "lang/languages.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

static void add(IrInputs *inputs, const char *path, IrInput input) {
    input.path = ir_strdup(path);
    ir_vec_push(&inputs->list, input);
}

const IrLanguage *ir_language_of_named(const char *path, const IrLanguage *wanted) {
    const IrLanguage *own = ir_language_for(path);
    return wanted && !(own && ir_language_is(own, wanted)) ? wanted : own;
}

static const IrLanguage *language_in_folder(const IrInputs *inputs, const char *name) {
    const IrLanguage *language = ir_language_for(name), *wanted = inputs->language;
    if (wanted && ir_language_takes(wanted, name)) language = wanted;
    if (!language || (wanted ? !ir_language_is(language, wanted) : language->only_when_named))
        return nullptr;
    return inputs->applies(inputs->data, language) ? language : nullptr;
}

static int is_listed(const struct dirent *entry) {
    return !ir_words_have(". .. node_modules", ir_text(entry->d_name));
}

static bool is_git(const struct dirent *entry) { return !strcmp(entry->d_name, ".git"); }

/* The ignore rules in force, and how much of a path is the folder that they were opened for. */
typedef struct {
    IrIgnores *ignores;
    size_t start;
} Rules;

/* For a repository that lies in a folder with no rules. As for git, a broken `.git` makes none. */
static IrIgnores *own_ignores(const char *folder, struct dirent **entries, int count) {
    IrIgnores *ignores = nullptr;
    IrError unused;
    for (int i = 0; i < count; i++)
        if (is_git(entries[i])) ir_ignores_open(folder, &ignores, &unused);
    return ignores;
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* `path` ends in a slash. */
static void add_folder(IrInputs *inputs, IrBuffer *path, size_t relative, Rules rules) {
    struct dirent **entries = nullptr;
    ir_depends_note(IR_LISTS_FOLDER, ir_buffer_view(path).data);
    int count = scandir(ir_buffer_view(path).data, &entries, is_listed, by_name);
    if (count < 0) add(inputs, path->data, (IrInput){.relative = relative, .failure = errno});
    size_t length = path->length;
    IrIgnores *own = rules.ignores ? nullptr : own_ignores(path->data, entries, count);
    if (own) rules = (Rules){own, length};
    for (int i = 0; i < count; i++) {
        path->length = length;
        ir_buffer_string(path, entries[i]->d_name);
        struct stat status;
        unsigned type = entries[i]->d_type;
        if (type == DT_UNKNOWN && lstat(ir_buffer_view(path).data, &status) == 0)
            type = IFTODT(status.st_mode);
        if (is_git(entries[i])) type = DT_UNKNOWN;
        const IrLanguage *language =
            type == DT_REG ? language_in_folder(inputs, entries[i]->d_name) : nullptr;
        IrInput input = {nullptr, relative, language, .inode = entries[i]->d_ino};
        free(entries[i]);
        if (type == DT_DIR) ir_buffer_char(path, '/');
        if ((type != DT_DIR && !language) ||
            (rules.ignores &&
             ir_is_ignored(rules.ignores, ir_buffer_view(path).data + rules.start)))
            continue;
        if (language) add(inputs, ir_buffer_view(path).data, input);
        else add_folder(inputs, path, relative, rules);
    }
    ir_ignores_free(own);
    free(entries);
}

/* A relative path that stays under the current folder is kept whole; of any other, the
 * last name. */
static size_t relative_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash && (path[0] == '/' || strstr(path, "../")) ? (size_t)(slash + 1 - path) : 0;
}

bool ir_inputs_add(IrInputs *inputs, const char *path, IrError *error) {
    struct stat status;
    if (!strcmp(path, "-") || stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        add(inputs, path,
            (IrInput){nullptr, relative_part(path), ir_language_of_named(path, inputs->language),
                      true});
        return true;
    }
    IrIgnores *ignores;
    if (!ir_ignores_open(path, &ignores, error)) return false;
    IrBuffer folder = {};
    ir_buffer_format(&folder, "%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/");
    add_folder(inputs, &folder, folder.length, (Rules){ignores, folder.length});
    ir_buffer_free(&folder);
    ir_ignores_free(ignores);
    return inputs->has_folder = true;
}

bool ir_inputs_add_listed(IrInputs *inputs, const char *list, IrError *error) {
    IrSources sources;
    IrError cause;
    ir_sources_init(&sources);
    ir_depends_note(IR_READS_FILE, list);
    const IrSource *source = ir_file_read(&sources, list, list, &cause);
    bool done = source || ir_fail(error, (IrSpan){}, "%.200s: %.200s", list, cause.message);
    char *at = source ? sources.region.base + source->start : nullptr,
         *end = source ? sources.region.base + source->span.to : nullptr;
    const char *ends = source && memchr(at, 0, (size_t)(end - at)) ? "" : "\r\n";
    for (size_t length; done && at < end; at += length + 1) {
        at[length = strcspn(at, ends)] = '\0';
        done = !length || ir_inputs_add(inputs, at, error);
    }
    ir_sources_free(&sources);
    return done;
}

static bool is_repeat(IrMap *seen, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return false;
    uint64_t key = (status.st_ino ^ (uint64_t)status.st_dev << 44) | (uint64_t)1 << 63;
    if (ir_map_get(seen, key)) return true;
    ir_map_set(seen, key, 1);
    return false;
}

static bool is_repeat_by_name(IrAtoms *seen, const char *path) {
    char *real = realpath(path, nullptr);
    if (!real && errno == ENOMEM) ir_out_of_memory();
    uint32_t known = seen->records.count;
    bool is_known = real && ir_atoms_add(seen, IR_ATOM_STRING, ir_text(real)) < known;
    free(real);
    return is_known;
}

/* Files that folders list under different numbers are different, and are spared a stat(). */
void ir_inputs_drop_repeats(IrInputs *inputs, bool keeps_hard_links) {
    IrAtoms names;
    ir_atoms_init(&names);
    IrMap times = {}, seen = {};
    bool all_are_listed = true;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < inputs->list.count; i++) {
        uint64_t inode = inputs->list.items[i].inode;
        if (inode) ir_map_set(&times, inode, ir_map_get(&times, inode) + 1);
        else all_are_listed = false;
    }
    for (uint32_t i = 0; i < inputs->list.count; i++) {
        IrInput input = inputs->list.items[i];
        bool may_repeat = !all_are_listed || ir_map_get(&times, input.inode) > 1;
        if (may_repeat && (keeps_hard_links ? is_repeat_by_name(&names, input.path)
                                            : is_repeat(&seen, input.path)))
            free(input.path);
        else inputs->list.items[kept++] = input;
    }
    inputs->list.count = kept;
    ir_map_free(&times);
    ir_map_free(&seen);
    ir_atoms_free(&names);
}

void ir_inputs_free(IrInputs *inputs) {
    for (uint32_t i = 0; i < inputs->list.count; i++) free(inputs->list.items[i].path);
    ir_vec_free(&inputs->list);
}
