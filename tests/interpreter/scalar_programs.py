"""Programs that apply each scalar op to all pairs of some boundary values, and print the results' bits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

FLOAT_WIDTHS = {"f16": 16, "bf16": 16, "f32": 32, "f64": 64}
FINITE_FLOATS = ["0.0", "-0.0", "1.0", "-1.0", "0.3", "-2.5", "3.5", "100.7", "6.0e-5"]
INTEGER_BINARY = "addi subi muli andi ori xori maxsi minsi maxui minui".split()
INTEGER_DIVISIONS = "divsi divui remsi remui ceildivsi ceildivui floordivsi".split()
INTEGER_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge".split()
FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split()
INDEX_BINARY = "add sub mul and or xor maxs mins maxu minu".split()
INDEX_DIVISIONS = "divs divu rems remu ceildivs ceildivu floordivs".split()
MATH_UNARY = """absf acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 floor log log10 log2
    round roundeven rsqrt sin sinh sqrt tan tanh trunc""".split()

# The statements that compute %r from %a and %b, and the type of %r.
Computation = tuple[str, str]


def write_print(statements: str, result_type: str) -> str:
    if result_type in FLOAT_WIDTHS:  # a NaN's sign and payload are not specified
        bits = f"i{FLOAT_WIDTHS[result_type]}"
        statements += f"""
            %nan = arith.cmpf uno, %r, %r : {result_type}
            %ones = arith.constant -1 : {bits}
            %bits = arith.bitcast %r : {result_type} to {bits}
            %printed = arith.select %nan, %ones, %bits : {bits}
            vector.print %printed : {bits}"""
    else:
        statements += f"\nvector.print %r : {result_type}"
    label = statements.partition("\n")[0]
    return f'scf.execute_region {{\nvector.print str "{label} gives "\n{statements}\nscf.yield\n}}'


def write_loops(element: str, left: Sequence[object], right: Sequence[object], body: Sequence[Computation]) -> str:
    lines = []
    for name, values in ("a", left), ("b", right):
        vector = f"vector<{len(values)}x{element}>"
        lines += [
            f"%{name}s = arith.constant dense<[{', '.join(map(str, values))}]> : {vector}",
            f"affine.for %{name}i = 0 to {len(values)} {{",
            f"%{name} = vector.extract %{name}s[%{name}i] : {element} from {vector}",
        ]
    return "\n".join(
        ["scf.execute_region {", *lines, *(write_print(*item) for item in body), "}", "}", "scf.yield", "}"]
    )


def write_integer_loops(width: int) -> Iterator[str]:
    t, limit = f"i{width}", 2 ** (width - 1)
    values = [0, 1, -1, 3, -7, limit - 1, -limit]
    body = [(f"%r = arith.{op} %a, %b : {t}", t) for op in INTEGER_BINARY]
    body += [(f"%r = arith.cmpi {predicate}, %a, %b : {t}", "i1") for predicate in INTEGER_PREDICATES]
    body += [(f"%r = math.{op} %a : {t}", t) for op in ("absi", "ctlz", "cttz", "ctpop")]
    body += [(f"%low, %r = arith.{op}_extended %a, %b : {t}", t) for op in ("mulsi", "mului")]
    body += [(f"%sum, %r = arith.addui_extended %a, %b : {t}, i1", "i1"), (f"%r = arith.trunci %a : {t} to i3", "i3")]
    body += [(f"%r = arith.{op} %a : {t} to index", "index") for op in ("index_cast", "index_castui")]
    body += [(f"%r = arith.{op} %a : {t} to {to}", to) for op in ("sitofp", "uitofp") for to in ("f32", "f64")]
    body += [(f"%r = arith.{op} %a : {t} to i64", "i64") for op in ("extsi", "extui") if width < 64]
    yield write_loops(t, values, values, body)
    yield write_loops(
        t, values, [1, 2, -3, limit - 1], [(f"%r = arith.{op} %a, %b : {t}", t) for op in INTEGER_DIVISIONS]
    )
    shifts = [(f"%r = arith.{op} %a, %b : {t}", t) for op in ("shli", "shrsi", "shrui")]
    yield write_loops(t, values, [0, 1, width - 1], [*shifts, (f"%r = math.ipowi %a, %b : {t}", t)])


def write_index_loops() -> Iterator[str]:
    values = [0, 1, -1, 7, -9, 2**40]
    body = [(f"%r = index.{op} %a, %b", "index") for op in INDEX_BINARY]
    body += [(f"%r = index.cmp {predicate}(%a, %b)", "i1") for predicate in INTEGER_PREDICATES]
    yield write_loops("index", values, values, body)
    body = [(f"%r = index.{op} %a, %b", "index") for op in [*INDEX_DIVISIONS, "shl", "shrs", "shru"]]
    for op in "mod", "floordiv", "ceildiv":
        body.append((f"%r = affine.apply affine_map<(d)[s] -> (d {op} 4 + s)>(%a)[%b]", "index"))
    body += [(f"%r = affine.{op} affine_map<(d, e) -> (d, e, 2)>(%a, %b)", "index") for op in ("min", "max")]
    for results in "%r, %j, %k", "%i, %r, %k", "%i, %j, %r":
        body.append((f"{results} = affine.delinearize_index %a into (%b, 3) : index, index, index", "index"))
    body.append(("%r = affine.linearize_index [%a, %b, %a] by (9, %b, 5) : index", "index"))
    yield write_loops("index", values, [1, 2, 5], body)


def write_float_loops(t: str) -> Iterator[str]:
    infinity = {"f16": 0x7C00, "bf16": 0x7F80, "f32": 0x7F800000, "f64": 0x7FF << 52}[t]
    values = [*FINITE_FLOATS, hex(infinity), hex(infinity | infinity >> 1)]
    body = [(f"%r = arith.{op} %a, %b : {t}", t) for op in ("addf", "subf", "mulf", "divf", "remf")]
    body += [(f"%r = arith.cmpf {predicate}, %a, %b : {t}", "i1") for predicate in FLOAT_PREDICATES]
    body += [(f"%r = math.copysign %a, %b : {t}", t), (f"%r = arith.negf %a : {t}", t)]
    body += [(f"%r = math.{op} %a : {t}", "i1") for op in ("isnan", "isfinite")]
    yield write_loops(t, values, values, body)
    nonzero = values[2:]  # the order of two zeros is not specified for maxnumf and minnumf
    yield write_loops(
        t, values, nonzero, [(f"%r = arith.{op}f %a, %b : {t}", t) for op in ("maximum", "minimum", "maxnum", "minnum")]
    )
    body = [(f"%r = arith.fptosi %a : {t} to i16", "i16"), (f"%r = arith.negf %a : {t}\nvector.print %a : {t}", t)]
    for to, width in FLOAT_WIDTHS.items():
        if width != FLOAT_WIDTHS[t]:
            body.append((f"%r = arith.{'extf' if width > FLOAT_WIDTHS[t] else 'truncf'} %a : {t} to {to}", to))
    yield write_loops(t, FINITE_FLOATS, ["0.0"], body)
    if FLOAT_WIDTHS[t] < 32:
        return
    yield write_loops(t, values, ["0.0"], [(f"%r = math.{op} %a : {t}", t) for op in MATH_UNARY])
    body = [(f"%r = math.{op} %a, %b : {t}", t) for op in ("powf", "atan2")] + [(f"%r = math.fma %a, %b, %a : {t}", t)]
    numbers = f"%x = complex.create %a, %b : complex<{t}>\n%y = complex.create %b, %b : complex<{t}>"
    for op in "add %x, %y", "sub %x, %y", "mul %x, %y", "neg %x", "conj %x":
        for part in "re", "im":
            body.append((f"{numbers}\n%z = complex.{op} : complex<{t}>\n%r = complex.{part} %z : complex<{t}>", t))
    yield write_loops(t, FINITE_FLOATS, FINITE_FLOATS, body)


def generate_scalar_programs() -> Iterator[tuple[str, str]]:
    """The name and the text of each program."""
    groups = {f"i{width}": write_integer_loops(width) for width in (8, 13, 32, 64)}
    groups |= {"index": write_index_loops()} | {name: write_float_loops(name) for name in FLOAT_WIDTHS}
    for name, loops in groups.items():
        yield name, "\n".join(["func.func @main() {", *loops, "return", "}"])
