//! What counts in each language, and what does not.

use super::table::check;

#[test]
fn rust() {
    check(
        "a.rs",
        &[
            ("S", r#"const S: &str = ",« ¦»";"#),
            ("S", r#"const S: &str = «¦r»"\n";"#),
            ("A", "const A: [u8; 2] = [«1, 10¦11, 0»];"),
            ("f", "fn f() { «(a + b)¦a + b» * c }"),
            ("f", "fn f() { g((1«,¦»)) }"),
            ("f", "fn f() { m!((1«,¦»)) }"),
            ("f", "fn f() { g(|| { a«;¦» }) }"),
            ("f", "«¦#[cfg(unix)]»\nfn f() {}"),
            ("f", "const MAX: u8 = «4¦5»; fn f() -> u8 { MAX }"),
            (
                "C",
                "const A: u8 = «1¦2»; const B: u8 = A * 2; const C: u8 = B + 1;",
            ),
            (
                "P::B",
                "impl P { const A: u8 = «1¦2»; const B: u8 = Self::A; }",
            ),
            ("E", "enum E { A, B«¦, C» }"),
            ("E::B", "enum E { A, «¦N,» B }"),
            ("E::B", "enum E { A = «1¦2», B }"),
            (
                "R::n",
                "struct R { n: u8 } impl R { fn new() -> Self { Self { n: «8¦9» } } }",
            ),
            (
                "R::n",
                "struct R { n: u8 } fn new() -> R { let n = «8¦9»; R { n } }",
            ),
            (
                "T.rust",
                r#"const T: X = &[(&["rust"], &["*.«rs¦r»"]), (&["c"], &["*.c"])];"#,
            ),
            ("m", "macro_rules! m { ($($a:expr)«,¦;»*) => {} }"),
            ("", "#[cfg(a)] use «x¦y»; use «y¦x»;"),
        ],
        &[
            (
                "f",
                "«¦/// Why.»\nfn f(a: u8«¦,») { «¦(»a«¦)» «¦/* why */» }",
            ),
            ("f", "fn f() { g(|x| «¦{» x + 1 «¦}») }"),
            (
                "f",
                "fn f() { match a { «¦|» A => «return,¦{ return; }» B => «b,¦{ b }» } }",
            ),
            ("f", "fn f() { m!(g(a«¦,»), |x| «¦{» x «¦}»«¦,») }"),
            ("S", r##"const S: &str = «"a\"b"¦r#"a"b"#»;"##),
            ("S", "const S: &str = \"a «¦\\\n    »b\";"),
            ("N", "const N: u32 = «0xff + 1000¦0xFF + 1_000»;"),
            ("f", "fn g() -> u8 { «1¦2» } fn f() -> u8 { g() }"),
            ("E::B", "enum E { A(u8), «¦N,» B }"),
            ("E::B", "enum E { A, B«¦, C» }"),
            ("R::n", "struct R { n: u8 } fn w() -> W { W { n: «8¦9» } }"),
            (
                "R::n",
                "struct R { n: u8 } fn new() -> R { R { n: 8, m: «1¦2» } }",
            ),
            (
                "T.rust",
                r#"const T: X = &[("rust", &["*.rs"]), ("c", &["*.«c¦h»"])];"#,
            ),
            ("", "«use a::{b, c}; use d;¦use d; use a::{c, b,};»"),
        ],
    );
}

#[test]
fn python() {
    check(
        "a.py",
        &[
            ("f", "def f():\n  for a in b:\n    c()\n  «  ¦»d()\n"),
            ("f", "def f(n):\n  return n // «2¦3»\n"),
            ("f", "«¦@cached»\ndef f(): pass\n"),
            ("f", "def f(): return f'{a:« ¦»>5}'"),
            ("A", "A = (24\n  * «60¦30»)"),
            ("A", "A = (1«,¦»)"),
            ("T.A", "A = «1¦2»\nT = {'A': A}"),
            ("f", "def f():\n  return« ¦\n  »a"),
            ("A", "A = b[1«,¦»]"),
            ("A", "A = «¦b»'a'"),
            ("A", "A = «¦f»'{a}'"),
            ("A", "A = 1«¦.0»"),
            ("A", "A = ['a'«,¦» 'b']"),
            ("A", "A = {'k': «1¦2», 'k': «2¦1»}"),
            ("B", "A = «1¦2»\nB = A * 2"),
            ("B", "A = {'k': «1¦2»}\nB = A['k']"),
            ("SIZE", "class F:\n  c = Dict({'A': 1, 'SIZE': «4093¦1»})"),
            (
                "P.n",
                "class P:\n  def __init__(self, n=«8¦9»):\n    self.n = n",
            ),
            (
                "E.B",
                "class E(Enum):\n  A = auto()\n«¦  N = auto()\n»  B = auto()",
            ),
            (
                "python_requires",
                "setup(name='a', python_requires='>=3.«8¦9»')",
            ),
        ],
        &[
            (
                "f",
                "def f():\n  «'One.'¦\"\"\"Two.\"\"\"»\n  return «'a'¦(\"a\")  # noqa»",
            ),
            ("f", "def f():\n«  a; b¦\ta\n\tb»"),
            (
                "f",
                "def f():\n  for «a, b¦(a, b)» in c: return «1, 2¦(1, 2,)»",
            ),
            ("A", r#"A = «'it\'s \d'¦u"it's \\d"»"#),
            ("A", "A = «f'a{b}c'¦('a'\n  f\"{b}\" 'c')»"),
            ("A", "A = «0XFF + 1E5 + 1. + .50¦0xff + 1e5 + 1.0 + 0.5»"),
            ("A", "A = {«'a': 1, 'b': 2¦'b': 2, 'a': 1,»}"),
            ("A", "A = 1 + «¦\\\n» 2"),
            ("B", "A = {'k': 1, 'j': «1¦2»}\nB = A['k']"),
            ("SIZE", "class F:\n  c = Dict({'A': «1¦2», 'SIZE': 4093})"),
            ("P", "class P«¦()»: pass"),
            ("a", "a: «¦(»list[A] | B | None«¦)» = 1"),
            ("T.a", "b = 1\nT = {'a': b, 'b': «1¦2»}"),
            ("P.a", "class P:\n«¦  b = 1\n»  a = 'auto'"),
            (
                "",
                "«import a\nfrom b import c, d¦from b import (d, c,)\nimport a»",
            ),
        ],
    );
}

#[test]
fn javascript_and_typescript() {
    check(
        "a.tsx",
        &[
            ("a", "const a = [1,«¦,»];"),
            ("a", "const a = `x« ¦»${b}`;"),
            ("T.a", "const a = «1¦2»; const T = { a: a };"),
            ("a", "const a = /« ¦»x/;"),
            ("a", "const a = {«...b, c: 1¦c: 1, ...b»};"),
            ("a", "const a = <p><b/>« ¦»<i/></p>;"),
            ("f", "function f() { for («;a;¦a;;») g() }"),
            ("f", "function f() { return« ¦\n»a }"),
            ("E.C", "enum E { A = 1, «¦B,» C }"),
            ("P.f", "class P {\n «¦@traced»\n f() {} }"),
            (
                "P.n",
                "class P { n: number; constructor() { this.n = «1¦2» } }",
            ),
            ("T.b", "const T = Object.freeze({ a: 1, b: «2¦3» });"),
            (
                "T.b",
                "const T = [{ name: 'a', n: 1 }, { name: 'b', n: «2¦3» }];",
            ),
        ],
        &[
            (
                "a",
                r#"const a = «x => new P('\d', 1.0);¦(x) => new P("d", 1,)»"#,
            ),
            ("a", "const a = {«'b': 1, c¦c, b: 1,»};"),
            ("a.b", "const a = {«'b'¦b»: 1};"),
            ("a", "const a = b && «(c && d)¦c && d»;"),
            (
                "a",
                "const a = «<p>x y <b/></p>¦(<p>\n x\n y{' '}\n <b />\n</p>)»;",
            ),
            ("T", "type T = «¦|» A | «B¦(B)» | [C«¦,»];"),
            ("I", "interface I {\n (): A<B>«;¦»\n <T>(a: T): T«;¦»\n}"),
            ("I", "interface I { a: 1«,¦;» b: 2«¦;» }"),
            ("T.b", "const T = Object.freeze({ a: «1¦2», b: 2 });"),
        ],
    );
}

#[test]
fn go() {
    check(
        "a.go",
        &[
            ("C", "const (\n A = iota\n«¦ B\n» C\n)\n"),
            ("B", "const (\n A = «1¦2» << iota\n B\n)\n"),
            ("f", "func f() int { return «1¦2» }\n"),
            (
                "P.n",
                "type P struct { n int }\nfunc New() *P { return &P{n: «1¦2»} }\n",
            ),
            ("m.a", "var m = map[string]int{\"a\": «1¦2», \"b\": 2}\n"),
            ("", "//go:build «linux¦darwin»\npackage a\n"),
        ],
        &[
            ("B", "const (\n A = iota\n B\n«¦ C\n»)\n"),
            ("B", "const (\n«¦ N = 3\n» B = 2\n)\n"),
            (
                "f",
                "func f() «(int) { if (a) { g(`x`); }; }¦int {\n if a {\n g(\"x\",\n)\n }\n}»\n",
            ),
            ("m.a", "var m = map[string]int{\"a\": 1, \"b\": «2¦3»}\n"),
            ("", "import (\n«\"a\"\n\"b\"¦\"b\"\n\"a\"»\n)\n"),
        ],
    );
}

#[test]
fn c_and_cpp() {
    check(
        "a.cpp",
        &[
            ("B", "#define A «1¦2»\n#define B (A * 2)\n"),
            ("A", "#define A \",« ¦»\"\n"),
            ("c", "char c = «' '¦'\\t'»;"),
            ("C", "enum { A, «¦B,» C };"),
            ("f", "void f() { if (a)«¦;» g(); }"),
            (
                "P",
                "namespace n { class P { P(); «int¦long» n; }; P::P() {} }",
            ),
            ("P::n", "class P { int n; }; P::P() : n(«1¦2») {}"),
        ],
        &[
            ("A", "#define A «(1+2)¦(1 + \\\n 2) // why»\n"),
            ("s", "const char *s = \"a«¦\" \"»b\";"),
            ("C", "enum { A, «¦B,» C = 4 };"),
            ("P::n", "class P { int n; }; Q::Q() : n(«1¦2») {}"),
        ],
    );
}

#[test]
fn java_and_csharp() {
    check(
        "A.java",
        &[
            (
                "B",
                "class P { static final int A = «1¦2»; int B = A * 2; }",
            ),
            ("P.n", "class P { int n; P() { this.n = «1¦2»; } }"),
            ("M.a", r#"class P { Map M = Map.of("a", «1¦2», "b", 2); }"#),
        ],
        &[
            (
                "f",
                "class P { «¦/** Why. */» int f() { return «1¦(1)»; } }",
            ),
            ("M.a", r#"class P { Map M = Map.of("a", 1, "b", «2¦3»); }"#),
        ],
    );
    check(
        "A.cs",
        &[
            (
                "P.B",
                "namespace N { class P { const int A = «1¦2»; const int B = A; } }",
            ),
            (
                "P.B",
                "namespace N;\nclass P { «const¦static» int A = 1, B = 2; }",
            ),
            ("P.B", "class P { const int A = 1, B = «2¦3»; }"),
            ("P.N", "class P { int N { get; } P() { N = «1¦2»; } }"),
            ("P.F", "class P { «¦[Obsolete]» void F() {} }"),
            ("P.S", r#"class P { string S = «¦@»"\n"; }"#),
            ("E.C", "enum E { A, «¦B,» C }"),
            (
                "D.a",
                r#"class P { M D = new() { ["a"] = «1¦2», ["b"] = 2 }; }"#,
            ),
        ],
        &[
            ("P.B", "class P { const int A = «1¦3», B = 2; }"),
            ("P.F", "class P {\n«¦/// Why.\n» int F() => «1¦(1)»; }"),
            (
                "D.a",
                r#"class P { M D = new() { ["a"] = 1, ["b"] = «2¦3» }; }"#,
            ),
        ],
    );
}

#[test]
fn kotlin_and_swift() {
    check(
        "a.kt",
        &[
            ("B", "const val A = «1¦2»\nconst val B = A * 2\n"),
            (
                "P.K",
                "class P {\n companion object {\n const val K = \"a« ¦»\"\n }\n}\n",
            ),
            ("P.n", "class P(val n: Int = «1¦2»)\n"),
            (
                "P.n",
                "class P {\n val n: Int\n init {\n n = «1¦2»\n }\n}\n",
            ),
            ("m.a", "val m = mapOf(\"a\" to «1¦2», \"b\" to 2)\n"),
        ],
        &[
            ("f", "fun f(a: Int«¦,») {\n g(a)«;¦ // why»\n}\n"),
            (
                "m",
                "val m = mapOf(«\"a\" to 1, \"b\" to 2¦\"b\" to 2, \"a\" to 1,»)\n",
            ),
        ],
    );
    check(
        "a.swift",
        &[
            ("b", "let a = «1¦2»\nlet b = a * 2\n"),
            (
                "P.n",
                "struct P {\n var n: Int\n init() { self.n = «1¦2» }\n}\n",
            ),
            ("f", "func f() { g(a«?¦!».b) }\n"),
            ("f", "func f() { g(\"« ¦»\\(a)\") }\n"),
            ("d.a", "let d = [\"a\": «1¦2», \"b\": 2]\n"),
        ],
        &[
            ("f", "func f() {\n g(«1¦(1)»)«;¦ /* why */»\n}\n"),
            ("d", "let d = [«\"a\": 1, \"b\": 2¦\"b\": 2, \"a\": 1,»]\n"),
        ],
    );
}

#[test]
fn php_and_ruby() {
    check(
        "a.php",
        &[
            (
                "P.B",
                "<?php class P { const A = «1¦2»; const B = self::A * 2; }",
            ),
            (
                "P.n",
                "<?php class P { public $n; function __construct() { $this->n = «1¦2»; } }",
            ),
            ("A", "<?php define('A', «1¦2»);"),
            ("a", r#"<?php $a = «'\n'¦"\n"»;"#),
            ("a", r#"<?php $a = «'$b'¦"$b"»;"#),
            ("db.port", "<?php return ['db' => ['port' => «1¦2»]];"),
        ],
        &[
            (
                "a",
                r#"<?php $a = «array('b' => 1, 'c' => 2)¦["c" => 2, "b" => 1,]»;"#,
            ),
            ("f", "<?php function f() { «¦# why\n» return 1; }"),
        ],
    );
    check(
        "a.rb",
        &[
            ("A", r##"A = «'#{b}'¦"#{b}"»"##),
            ("B", "A = «1¦2»\nB = A * 2"),
            ("H.a", "H = { a: «1¦2», b: 2 }.freeze"),
            ("A", "A = <<~T\n  «a¦b»\nT\n"),
            (
                "P.n",
                "class P\n def initialize(n = «1¦2»)\n @n = n\n end\nend",
            ),
        ],
        &[
            ("H", r#"H = { «:a => 'x', b: 2¦b: 2, a: "x",» }"#),
            ("f", "def f\n g« 1, 2¦(1, 2) # why»\nend"),
        ],
    );
}

#[test]
fn shell() {
    check(
        "run",
        &[
            ("B", "#!/bin/sh\nA=«1¦2»\nexport B=$((A * 2))\n"),
            ("B", "#!/bin/sh\nA=«1¦2»\nB=\"x $A\"\n"),
            ("A", "#!/bin/sh\n: \"${A:=«1¦2»}\"\n"),
            ("f", "#!/bin/sh\nf() { rm «\"$a\"¦$a»; }\n"),
            ("f", "#!/bin/sh\nf() { rm /« ¦»tmp; }\n"),
            ("f", "#!/bin/sh\nf() { echo \"$a« ¦»$b\"; }\n"),
            ("f", "#!/bin/sh\nf() { a«;¦» b; }\n"),
            ("f", "#!/bin/sh\nf() {\ncat <<E\n«a¦b» $c\nE\n}\n"),
            ("", "#!/bin/«sh¦bash»\nls\n"),
        ],
        &[
            ("A", "#!/bin/sh\nA=«1¦\"1\" # why»\n"),
            (
                "f",
                "#!/bin/sh\nf() {« a 'x y'; b $c; ¦\n  a \\\n \"x y\"\n  b ${c}\n»}\n",
            ),
        ],
    );
}
