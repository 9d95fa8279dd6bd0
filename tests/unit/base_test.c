#include "base/atoms.h"
#include "base/source.h"
#include "base/unicode.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

static IrAtom numbered(IrAtoms *atoms, int number) {
    char text[32];
    snprintf(text, sizeof text, "%s%d", number % 2 ? "n" : "a rather long name ", number);
    return ir_atoms_add(atoms, IR_ATOM_STRING, ir_text(text));
}

static void rewinding_keeps_earlier_atoms(void **) {
    IrAtoms atoms;
    ir_atoms_init(&atoms);
    for (int i = 0; i < 5000; i++) assert_int_equal(numbered(&atoms, i), IR_FIRST_ATOM + i);
    ir_atoms_rewind(&atoms, IR_FIRST_ATOM + 100);
    for (int i = 0; i < 100; i++) assert_int_equal(numbered(&atoms, i), IR_FIRST_ATOM + i);
    assert_int_equal(numbered(&atoms, 4000), IR_FIRST_ATOM + 100);
    assert_int_not_equal(ir_atoms_add(&atoms, IR_ATOM_NUMBER, ir_text("n1")), numbered(&atoms, 1));
    ir_atoms_free(&atoms);
}

static void columns_count_characters_on_long_lines(void **) {
    IrSources sources;
    IrError error;
    IrBuffer text = {};
    ir_buffer_string(&text, "\xEF\xBB\xBFone\r\ntwo\r");
    ir_buffer_repeat(&text, ir_text("\xC3\xA9"), 1000);
    ir_sources_init(&sources);
    const IrSource *source = ir_sources_add(&sources, "a", ir_buffer_view(&text), &error);
    assert_int_equal(ir_sources_position(&sources, source->start).column, 1);
    assert_int_equal(ir_sources_position(&sources, source->span.to).line, 3);
    assert_int_equal(ir_sources_position(&sources, source->span.to).column, 1001);
    ir_sources_free(&sources);
    ir_buffer_free(&text);
}

static void surrogates_pair_up_or_are_escaped(void **) {
    IrBuffer text = {}, quoted = {};
    ir_utf8_add(&text, 0xD83E);
    ir_utf8_add(&text, 0xDDED);
    ir_utf8_add(&text, 0xD800);
    ir_quote(&quoted, ir_buffer_view(&text), '"');
    assert_string_equal(ir_buffer_view(&quoted).data, "\"\xF0\x9F\xA7\xAD\\ud800\"");
    ir_buffer_free(&text);
    ir_buffer_free(&quoted);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rewinding_keeps_earlier_atoms),
        cmocka_unit_test(columns_count_characters_on_long_lines),
        cmocka_unit_test(surrogates_pair_up_or_are_escaped),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
