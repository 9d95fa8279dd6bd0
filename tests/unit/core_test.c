/* The core without Lua, on JavaScript. */
#include "ir/parser.h"
#include "ir/rules.h"
#include "ir/sieve.h"
#include "ir/verify.h"
#include "lang/languages.h"
#include "print/check.h"
#include "print/printer.h"

#include <stdarg.h>

#include <cmocka.h>

static IrError error;

static int make_tree(void **state) { return !(*state = ir_tree_new()); }
static int free_tree(void **state) { return ir_tree_free(*state), 0; }

static const IrSource *source_of(IrTree *tree, const char *text) {
    return ir_sources_add(&tree->sources, "a.js", ir_text(text), &error);
}
static IrId parse(IrTree *tree, const char *text) {
    return tree->root = ir_parse(tree, ir_language_for("a.js"), source_of(tree, text), &error);
}

static const IrPattern *pattern(IrTree *tree, const char *text) {
    return ir_pattern(tree, ir_tree_schema(tree, ir_language_for("a.js")), ir_text(text),
                      IR_ANY_GOAL, &error);
}

static void the_first_rule_that_matches_is_applied(void **state) {
    IrTree *tree = *state;
    IrRules rules = {};
    IrCaptures captures = {};
    IrBuffer out = {};
    for (const char *const *text = (const char *const[]){"g($A)", "$F(1)", "f($A)", nullptr}; *text;
         text++)
        assert_true(ir_rules_add(&rules, tree, (IrRule){pattern(tree, *text)}, 1, &error));
    IrId root = parse(tree, "f(1) * 2;"),
         call = ir_first_child(tree, ir_first_child(tree, ir_first_child(tree, root)));
    uint32_t index = 0;
    assert_true(ir_rules_match(&rules, tree, call, &index, &captures));
    assert_int_equal(index, 1);
    assert_true(ir_rewrite_with(tree, &captures, pattern(tree, "$F + 1"), &error));
    assert_true(ir_verify(tree, root, &error));
    assert_true(ir_print_file(tree, root, IR_FORMAT_KEEP, &out, &error));
    assert_string_equal(ir_buffer_view(&out).data, "(f + 1) * 2;");
    ir_buffer_free(&out);
    ir_captures_free(&captures);
    ir_rules_free(&rules);
}

static void the_check_sees_a_difference_anywhere(void **state) {
    IrTree *tree = *state;
    IrId root = parse(tree, "a * (b + c); function f() { return d; }");
    assert_true(
        ir_check_output(tree, root, ir_text("a*(b+c)\nfunction f() { return d; }"), &error));
    assert_false(
        ir_check_output(tree, root, ir_text("a * b + c; function f() { return d; }"), &error));
    assert_false(
        ir_check_output(tree, root, ir_text("a * (b + c); function f() { return\nd; }"), &error));
}

static void the_verifier_sees_broken_links(void **state) {
    IrTree *tree = *state;
    IrId root = parse(tree, "a; b;");
    ir_node(tree, ir_first_child(tree, root))->prev = 0;
    assert_false(ir_verify(tree, root, &error));
}

static void the_sieve_finds_a_name_at_any_offset(void **state) {
    IrTree *tree = *state;
    IrSieve sieve = {};
    const IrLanguage *language = ir_language_for("a.js");
    ir_sieve_add(&sieve, tree, pattern(tree, "console.log($A)"));
    ir_sieve_add(&sieve, tree, pattern(tree, "somethingRatherLong"));
    for (const char *text = "            log console"; *text == ' '; text++)
        assert_true(
            ir_sieve_passes(&sieve, language, ir_span_text(tree, source_of(tree, text)->span)));
    assert_false(ir_sieve_passes(
        &sieve, language, ir_span_text(tree, source_of(tree, "console.error(something)")->span)));
    ir_sieve_free(&sieve);
}

int main() {
#define TEST(name) cmocka_unit_test_setup_teardown(name, make_tree, free_tree)
    const struct CMUnitTest tests[] = {
        TEST(the_first_rule_that_matches_is_applied),
        TEST(the_check_sees_a_difference_anywhere),
        TEST(the_verifier_sees_broken_links),
        TEST(the_sieve_finds_a_name_at_any_offset),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
