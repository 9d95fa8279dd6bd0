/* One tree stands for the spellings of all versions; hidden fields say which a node has. Before
 * printing, all that did not come from the circuit's own text gets that of the circuit's version.
 * So does everything, if a pass has set the version. */
#include "base/scan.h"
#include "ir/edit.h"
#include "lang/firrtl/nodes.h"

IrId fir_circuit_of(const IrTree *tree, IrId id) {
    while (id && ir_parent(tree, id)) id = ir_parent(tree, id);
    if (!id || ir_kind(tree, id) != FIR_Circuit) id = tree->root;
    return id && ir_language_of(tree, id) == &ir_firrtl && ir_kind(tree, id) == FIR_Circuit ? id
                                                                                            : 0;
}

unsigned fir_version_of(const IrTree *tree, IrId circuit) {
    unsigned version = 0;
    if (!circuit) return UINT32_MAX;
    fir_read_version(ir_atom_text(tree, FIR(Circuit, tree, circuit)->version), &version);
    return version;
}

IrSpan fir_own_text(const IrTree *tree, IrId circuit) {
    bool has_new_version = ir_extra(tree, circuit)->changed & 1U << FIR_FIELD(Circuit, version);
    return has_new_version || ir_has(tree, circuit, IR_NEW) ? (IrSpan){}
                                                            : ir_node(tree, circuit)->span;
}

static void set_legacy(IrTree *tree, IrId id, unsigned field, bool legacy) {
    if (ir_slots(tree, id)[field] == legacy) return;
    ir_forget_text(tree, id);
    ir_put_value(tree, id, field, legacy);
}

/* `-0h1f` and `"h-1f"` become each other. Decimal digits are right in every version. */
static void respell_integer(IrTree *tree, IrId id, unsigned field, bool legacy) {
    IrText raw = ir_atom_text(tree, ir_slots(tree, id)[field]);
    IrBuffer text = {};
    if (raw.data[0] == '"' && !legacy) {
        int sign = ir_is_one_of(raw.data[2], "+-");
        ir_buffer_format(&text, "%s0%c%.*s", raw.data[2] == '-' ? "-" : "", raw.data[1],
                         (int)raw.length - 3 - sign, raw.data + 2 + sign);
    } else if (raw.data[0] != '"' && legacy) {
        const char *digits = raw.data + ir_is_one_of(raw.data[0], "+-");
        const char *sign = raw.data[0] == '-' ? "-" : "";
        if (digits[1] == 'd') ir_buffer_format(&text, "%s%s", sign, digits + 2);
        else if (ir_is_letter(digits[1]))
            ir_buffer_format(&text, "\"%c%s%s\"", digits[1], sign, digits + 2);
    }
    if (text.length) ir_put_value(tree, id, field, ir_string(tree, ir_buffer_view(&text)));
    ir_buffer_free(&text);
}

static void respell(IrTree *tree, IrId id, unsigned version) {
    bool legacy = version < FIR_VERSION(3, 0);
    switch (ir_kind(tree, id)) {
    case FIR_Connect: set_legacy(tree, id, FIR_FIELD(Connect, legacy), legacy); break;
    case FIR_IsInvalid: set_legacy(tree, id, FIR_FIELD(IsInvalid, legacy), legacy); break;
    case FIR_DefRegister:
        if (FIR(DefRegister, tree, id)->reset)
            set_legacy(tree, id, FIR_FIELD(DefRegister, legacy), legacy);
        break;
    case FIR_Layer:
        set_legacy(tree, id, FIR_FIELD(Layer, legacy), version == FIR_VERSION(3, 2));
        break;
    case FIR_LayerBlock:
        set_legacy(tree, id, FIR_FIELD(LayerBlock, legacy), version == FIR_VERSION(3, 2));
        break;
    case FIR_UIntLiteral:
    case FIR_SIntLiteral:
        respell_integer(tree, id, FIR_FIELD(UIntLiteral, value_raw), legacy);
        break;
    default: break;
    }
}

void fir_respell(IrTree *tree, IrId root) {
    IrId circuit = fir_circuit_of(tree, root);
    if (!circuit) return;
    unsigned version = fir_version_of(tree, circuit);
    IrSpan home = fir_own_text(tree, circuit);
    for (IrId id = root; id;) {
        uint32_t from = ir_node(tree, id)->span.from;
        bool is_foreign = from < home.from || from >= home.to;
        bool gained_reset = ir_kind(tree, id) == FIR_DefRegister &&
                            (ir_extra(tree, id)->changed & 1U << FIR_FIELD(DefRegister, reset));
        if (is_foreign || gained_reset) respell(tree, id, version);
        id = ir_following(tree, root, id, is_foreign || ir_has(tree, id, IR_DIRTY));
    }
}
