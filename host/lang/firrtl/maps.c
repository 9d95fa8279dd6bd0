/* How each type is printed (see print/template.h), and the names that these templates work out. */
#include "base/scan.h"
#include "lang/firrtl/nodes.h"

#define INFO "{if locator} {locator}{endif}"
#define BODY(field) "{if has_" field "}\n  {" field "}{endif}"
#define HEADER " {id}{if modifiers} {modifiers: }{endif} :" INFO "\n  {ports}"
#define DOMAINS "{if domains} domains [{domains:, }]{endif}"
#define MORE(list) "{if " list "}, {" list ":, }{endif}"
#define LABEL "){if name} : {id}{endif}" INFO
#define PARAMETER "{if in_module}parameter {endif}{id} = "
#define INTRINSIC \
    "intrinsic({intrinsic}{if params}<{params:, }>{endif}{if tpe} : {tpe}{endif}" MORE("args") ")"
#define ELSE \
    "{if has_alt}\nelse {if chained}{alt}{else}:{if else_info} @[{else_info}]{endif}\n  " \
    "{alt}{endif}{endif}"
#define COLOR "{underlying}{if color}, {color}{endif}>"

const char *const fir_maps[FIR_KIND_COUNT] = {
    [FIR_Circuit] = "{if version}FIRRTL version {version}\n{endif}circuit {id} :"
                    "{inline_annotations}" INFO "\n  {modules}",
    [FIR_Module] = "{if public}public {endif}module" HEADER BODY("body"),
    [FIR_ExtModule] = "extmodule" HEADER "{if defname}\n  defname = {defname}{endif}\n  {params}",
    [FIR_IntModule] = "intmodule" HEADER "\n  intrinsic = {intrinsic}\n  {params}",
    [FIR_DefClass] = "class" HEADER BODY("body"),
    [FIR_ExtClass] = "extclass" HEADER,
    [FIR_Modifier] = "{kind} {value}",
    [FIR_Port] = "{direction} {id} : {tpe}" DOMAINS INFO,
    [FIR_Input] = "input",
    [FIR_Output] = "output",
    [FIR_IntParam] = PARAMETER "{value_raw}",
    [FIR_StringParam] = PARAMETER "{value_raw}",
    [FIR_DoubleParam] = PARAMETER "{value}",
    [FIR_RawStringParam] = PARAMETER "'{value}'",
    [FIR_AggregateParam] = PARAMETER "{value}",
    [FIR_RefParam] = "ref {id}{selection} is {path_raw}",

    [FIR_Layer] = "{if legacy}declgroup{else}layer{endif} {id}, {convention}"
                  "{if directory}, {directory_raw}{endif} :" INFO "\n  {layers}",
    [FIR_DefTypeAlias] = "type {id} = {tpe}" INFO,
    [FIR_DefOption] = "option {id} :" INFO "\n  {cases}",
    [FIR_DefOptionCase] = "{id}" INFO,
    [FIR_Domain] = "domain {id} :" INFO "\n  {fields}",
    [FIR_FormalTest] = "{kind} {id} of {module_id}{if legacy}, {params:, }" INFO "{else} :" INFO
                       "\n  {params}{endif}",

    [FIR_DefWire] = "wire {id} : {tpe}" DOMAINS INFO,
    [FIR_DefRegister] = "{if is_regreset}regreset{else}reg{endif} {id} : {tpe}, {clock}{if "
                        "is_regreset}, {reset}, {init}"
                        "{elseif reset} with : (reset => ({reset}, {init})){endif}" INFO,
    [FIR_DefNode] = "node {id} = {value}" INFO,
    [FIR_DefInstance] = "inst {id} of {module_id}" INFO,
    [FIR_DefObject] = "object {id} of {module_id}" INFO,
    [FIR_DefInstanceChoice] = "instchoice {id} of {module_id}, {option} :" INFO "\n  {choices}",
    [FIR_InstanceChoice] = "{id} => {module_id}",
    [FIR_DefDomain] = "domain {id} of {domain}{if args}({args:, }){endif}" INFO,
    [FIR_DefMemory] =
        "mem {id} :" INFO "\n  data-type => {dataType}\n  depth => {depth}"
        "\n  read-latency => {readLatency}\n  write-latency => {writeLatency}"
        "{if readUnderWrite}\n  read-under-write => {readUnderWrite}{endif}\n  {ports}",
    [FIR_MemoryPort] = "{kind} => {id}",
    [FIR_CDefMemory] = "{if seq}smem{else}cmem{endif} {id} : {tpe} [{size}]"
                       "{if readUnderWrite}, {readUnderWrite}{endif}" INFO,
    [FIR_CDefMPort] = "{direction} mport {id} = {mem}[{index}], {clock}" INFO,

    [FIR_Connect] = "{if legacy}{loc} <= {expr}{else}connect {loc}, {expr}{endif}" INFO,
    [FIR_PartialConnect] = "{loc} <- {expr}" INFO,
    [FIR_IsInvalid] = "{if legacy}{expr} is invalid{else}invalidate {expr}{endif}" INFO,
    [FIR_Attach] = "attach({exprs:, })" INFO,
    [FIR_ProbeDefine] = "define {sink} = {probeExpr}" INFO,
    [FIR_PropAssign] = "propassign {loc}, {expr}" INFO,
    [FIR_DomainDefine] = "domain_define {loc} = {expr}" INFO,

    [FIR_Block] = "{stmts}",
    [FIR_EmptyStmt] = "skip" INFO,
    [FIR_Conditionally] = "when {pred} :" INFO BODY("conseq") ELSE,
    [FIR_Match] = "match {expr} :" INFO "\n  {cases}",
    [FIR_MatchCase] = "{variant}{if name}({id}){endif} :" INFO BODY("body"),
    [FIR_LayerBlock] = "{if legacy}group{else}layerblock{endif} {layer} :" INFO BODY("body"),
    [FIR_Contract] = "contract{if results} {results:, } = {values:, }{endif} :" INFO BODY("body"),
    [FIR_ContractResult] = "{id}",

    [FIR_Stop] = "stop({clk}, {en}, {ret}" LABEL,
    [FIR_Print] = "printf({clk}, {en}, {string_raw}" MORE("args") LABEL,
    [FIR_Fprint] = "fprintf({clk}, {en}, {filename_raw}" MORE("filenameArgs") ", {string_raw}" MORE(
        "args") LABEL,
    [FIR_Flush] = "fflush({clk}, {en}{if filename}, {filename_raw}{endif}" MORE("args") LABEL,
    [FIR_Verification] = "{op}({clk}, {pred}, {en}, {msg_raw}" MORE("args") LABEL,
    [FIR_ProbeForce] = "force({clock}, {cond}, {probe}, {value})" INFO,
    [FIR_ProbeForceInitial] = "force_initial({probe}, {value})" INFO,
    [FIR_ProbeRelease] = "release({clock}, {cond}, {probe})" INFO,
    [FIR_ProbeReleaseInitial] = "release_initial({probe})" INFO,
    [FIR_PropAssert] = "propassert {pred}, {msg}" INFO,
    [FIR_IntrinsicStmt] = INTRINSIC INFO,

    [FIR_Reference] = "{id}",
    [FIR_SubField] = "{expr}.{id}",
    [FIR_SubIndex] = "{expr}[{value}]",
    [FIR_SubAccess] = "{expr}[{index}]",
    [FIR_UIntLiteral] = "UInt{width}({value_raw})",
    [FIR_SIntLiteral] = "SInt{width}({value_raw})",
    [FIR_Mux] = "mux({cond}, {tval}, {fval})",
    [FIR_ValidIf] = "validif({cond}, {value})",
    [FIR_DoPrim] = "{op}({args:, }" MORE("consts") ")",
    [FIR_EnumValue] = "{tpe}({variant}{if value}, {value}{endif})",
    [FIR_ProbeExpr] = "probe({expr})",
    [FIR_RWProbeExpr] = "rwprobe({expr})",
    [FIR_ProbeRead] = "read({expr})",
    [FIR_IntrinsicExpr] = INTRINSIC,
    [FIR_IntegerPropertyLiteral] = "Integer({value_raw})",
    [FIR_DoublePropertyLiteral] = "Double({value})",
    [FIR_StringPropertyLiteral] = "{if bare}{value_raw}{else}String({value_raw}){endif}",
    [FIR_BooleanPropertyLiteral] = "Bool({value})",
    [FIR_PathPropertyLiteral] = "path({value_raw})",
    [FIR_SequencePropertyValue] = "List<{tpe}>({values:, })",
    [FIR_UnknownPropertyValue] = "Unknown({tpe})",
    [FIR_PropExpr] = "{op}({args:, })",

    [FIR_UIntType] = "UInt{width}",
    [FIR_SIntType] = "SInt{width}",
    [FIR_AnalogType] = "Analog{width}",
    [FIR_FixedType] = "Fixed{width}{if point}<{point}>{endif}",
    [FIR_IntervalType] = "Interval{range}",
    [FIR_ClockType] = "Clock",
    [FIR_ResetType] = "Reset",
    [FIR_AsyncResetType] = "AsyncReset",
    [FIR_BundleType] = "{ {fields:, } }",
    [FIR_Field] = "{if flip}flip {endif}{id} : {tpe}",
    [FIR_VectorType] = "{tpe}[{size}]",
    [FIR_EnumType] = "{|{variants:, }|}",
    [FIR_Variant] = "{id}{if value} = {value}{endif}{if tpe} : {tpe}{endif}",
    [FIR_ConstType] = "const {underlying}",
    [FIR_ProbeType] = "Probe<" COLOR,
    [FIR_RWProbeType] = "RWProbe<" COLOR,
    [FIR_AliasType] = "{id}",
    [FIR_IntegerPropertyType] = "Integer",
    [FIR_DoublePropertyType] = "Double",
    [FIR_StringPropertyType] = "String",
    [FIR_BooleanPropertyType] = "Bool",
    [FIR_PathPropertyType] = "Path",
    [FIR_AnyRefPropertyType] = "AnyRef",
    [FIR_SequencePropertyType] = "List<{tpe}>",
    [FIR_ClassPropertyType] = "Inst<{id}>",
    [FIR_DomainType] = "Domain of {domain}",
    [FIR_UnknownType] = "?",
    [FIR_IntWidth] = "<{width}>",
    [FIR_UnknownWidth] = "",
};

/* A name that starts with no letter needs backticks, which came with version 3. */
static void write_name(const IrTree *tree, IrId id, IrAtom name, IrBuffer *out) {
    IrText text = ir_atom_text(tree, name);
    bool is_plain = ir_is_letter(text.data[0]) || text.data[0] == '_';
    if (!is_plain && (ir_kind(tree, id) == FIR_SubField || ir_kind(tree, id) == FIR_Field))
        is_plain = fir_version_of(tree, fir_circuit_of(tree, 0)) < FIR_VERSION(3, 0);
    if (is_plain) ir_buffer_text(out, text);
    else ir_buffer_format(out, "`%s`", text.data);
}

static void write_id(IrTree *tree, IrId id, IrBuffer *out) {
    write_name(tree, id, fir_name(tree, id), out);
}

static void write_module_id(IrTree *tree, IrId id, IrBuffer *out) {
    write_name(tree, id, FIR(DefInstance, tree, id)->module, out);
}

static bool has_info(IrTree *tree, IrId id) {
    return ir_slots(tree, id)[ir_type(tree, id)->field_count - 1];
}

static void write_locator(IrTree *tree, IrId id, IrBuffer *out) {
    ir_buffer_string(out, "@[");
    ir_buffer_text(out,
                   ir_atom_text(tree, ir_value(tree, id, ir_type(tree, id)->field_count - 1U)));
    ir_buffer_char(out, ']');
}

static void write_annotations(IrTree *tree, IrId id, IrBuffer *out) {
    IrAtom annotations = ir_value(tree, id, FIR_FIELD(Circuit, annotations));
    if (annotations) ir_buffer_format(out, "%%[%s]", ir_atom_text(tree, annotations).data);
}

static bool is_in_module(IrTree *tree, IrId id) { return fir_is_module(tree, ir_parent(tree, id)); }

static bool is_regreset(IrTree *tree, IrId id) {
    return FIR(DefRegister, tree, id)->reset && !FIR(DefRegister, tree, id)->legacy;
}

const IrComputed fir_computed[] = {
    {"id", .write = write_id},
    {"locator", has_info, write_locator},
    {"module_id", .write = write_module_id},
    {"inline_annotations", .write = write_annotations},
    {"in_module", is_in_module},
    {"is_regreset", is_regreset},
    {},
};
