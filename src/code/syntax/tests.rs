use super::*;

/// Checks the outline of `source`, also with BOM and CRLF, and that asking for one line gives
/// the definitions on that line.
#[track_caller]
fn check(path: &str, source: &str, expected: &str) {
    let language = Language::of(path).unwrap();
    let all = definitions(language, source.as_bytes());
    let outline: String = (all.iter())
        .map(|d| {
            format!(
                "\n{}-{} {} {} | {}",
                d.start, d.end, d.kind, d.name, d.signature
            )
        })
        .collect();
    assert!(outline == expected, "{path} has this outline:{outline}");

    let windows = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    assert_eq!(definitions(language, windows.as_bytes()), all);
    for line in 1..=source.lines().count() as u32 {
        let mut on_line = all.clone();
        on_line.retain(|d| (d.start..=d.end).contains(&line));
        let touching = definitions_touching(path, source.as_bytes(), &[(line, line)]);
        assert_eq!(touching, on_line, "line {line}");
    }
    check_versions(path, source);
}

/// Whatever version of the file was parsed before, the next reads as it does by itself.
#[track_caller]
fn check_versions(path: &str, source: &str) {
    let lines: Vec<&str> = source.split_inclusive('\n').collect();
    for at in 0..lines.len() {
        let (before, line, after) = (lines[..at].concat(), lines[at], lines[at + 1..].concat());
        for version in [
            format!("{before}{after}"),
            format!("\n{before}{line}{line}{}", after.trim_end()),
            format!("{before}    {line}{after}"),
            format!("{before}/*\n{line}{after}*/"),
            format!("{after}\n{before}"),
            source.to_owned(),
        ] {
            assert_eq!(
                definitions_touching(path, version.as_bytes(), &[(1, u32::MAX)]),
                definitions(Language::of(path).unwrap(), version.as_bytes()),
                "{version}"
            );
        }
    }
}

#[test]
fn rust() {
    check(
        "a.rs",
        "//! The crate.
const MAX: usize = 4;
/// A pool.
#[derive(Debug)]
pub struct Pool<T> {
    size: T, // Not about `idle`.
    idle: u8,
}
// Detached.

impl<T> Pool<T> {
    fn acquire(
        &self, // Shared.
    ) -> Conn {
        const LOCAL: u8 = 1;
    }
}
mod net { enum State { Open } }
macro_rules! go { () => {} }
",
        "
2-2 const MAX | const MAX: usize
3-8 struct Pool | pub struct Pool<T>
6-6 field Pool::size | size: T
7-7 field Pool::idle | idle: u8
11-17 impl Pool | impl<T> Pool<T>
12-16 method Pool::acquire | fn acquire(&self) -> Conn
18-18 module net | mod net
18-18 enum net::State | enum State
18-18 variant net::State::Open | Open
19-19 macro go | macro_rules! go",
    );
}

#[test]
fn python() {
    check(
        "a.py",
        "MAX = 4
@dataclass
class Pool(Base):
    # How many.
    size: int = 1
    def __init__(self):
        local = 1
        self.idle = []
    @cached
    async def acquire(self) -> Conn:
        def inner(): pass
if DEBUG:
    def trace(): pass
",
        "
1-1 const MAX | MAX
2-11 class Pool | class Pool(Base)
4-5 field Pool.size | size: int
6-8 method Pool.__init__ | def __init__(self)
8-8 field Pool.idle | self.idle
9-11 method Pool.acquire | async def acquire(self) -> Conn
13-13 function trace | def trace()",
    );
}

#[test]
fn javascript() {
    check(
        "a.jsx",
        "const fs = require('fs');
/** A view. */
export const View = (props) => {
  const local = <a/>;
};
class Pool {
  size = 1;
  acquire() {}
}
Pool.prototype.drain = function (all) {};
const api = { get() {} };
export default function () {}
",
        "
2-5 function View | export const View = (props) =>
6-9 class Pool | class Pool
7-7 field Pool.size | size
8-8 method Pool.acquire | acquire()
10-10 method Pool.drain | Pool.prototype.drain = function (all)
11-11 const api | const api
11-11 method api.get | get()
12-12 function default | export default function ()",
    );
}

#[test]
fn typescript() {
    check(
        "a.ts",
        "export interface Conn { id: number; close(): void }
enum State { Open, Shut = 2 }
namespace Net {
  export class Pool {
    @traced()
    acquire(): Conn { return <Conn>x; }
  }
}
type Id = string;
",
        "
1-1 interface Conn | export interface Conn
1-1 field Conn.id | id: number
1-1 method Conn.close | close(): void
2-2 enum State | enum State
2-2 variant State.Open | Open
2-2 variant State.Shut | Shut
3-8 module Net | namespace Net
4-7 class Net.Pool | export class Pool
5-6 method Net.Pool.acquire | acquire(): Conn
9-9 type Id | type Id",
    );
    check(
        "a.tsx",
        "const A = (): B => <a>b</a>;\n",
        "\n1-1 function A | const A = (): B =>",
    );
}

#[test]
fn go() {
    check(
        "a.go",
        "package a
const (
	// The most.
	Max = 4
)
// Pool pools.
type Pool[T any] struct {
	size, idle int
}
func (p *Pool[T]) Acquire() Conn {
	var local int
}
type Conn interface { Close() error }
var shared = 1
",
        "
3-4 const Max | Max
6-9 struct Pool | type Pool[T any] struct
8-8 field Pool.size | size, idle int
8-8 field Pool.idle | size, idle int
10-12 method Pool.Acquire | func (p *Pool[T]) Acquire() Conn
13-13 interface Conn | type Conn interface
13-13 method Conn.Close | Close() error
14-14 variable shared | var shared",
    );
}

#[test]
fn java() {
    check(
        "A.java",
        "public class Pool {
  static final int MAX = 4;
  /** Waits. */
  @Override
  public Conn acquire(int n) { int local; }
  enum State { OPEN }
  record Conn(int id) {}
}
",
        "
1-8 class Pool | public class Pool
2-2 field Pool.MAX | static final int MAX
3-5 method Pool.acquire | public Conn acquire(int n)
6-6 enum Pool.State | enum State
6-6 variant Pool.State.OPEN | OPEN
7-7 class Pool.Conn | record Conn(int id)
7-7 field Pool.Conn.id | int id",
    );
}

#[test]
fn c() {
    check(
        "a.c",
        "#ifdef POOL
#define MIN(a, b) a
/* A pool. */
typedef struct {
  void (*close)(int);
} pool;
#endif
enum { OPEN };
static const int max = 4;
pool *acquire(void) {
  int local;
}
",
        "
2-2 macro MIN | #define MIN(a, b)
3-6 struct pool | typedef struct
5-5 field pool.close | void (*close)(int)
8-8 variant OPEN | OPEN
9-9 const max | static const int max
10-12 function acquire | pool *acquire(void)",
    );
}

#[test]
fn cpp() {
    for path in ["a.cpp", "a.h"] {
        check(
            path,
            "namespace net {
template <class T>
class Pool {
 public:
  Pool() : size(1) {}
  int size = 0;
};
template <class T> Conn &Pool<T>::acquire() const {}
}
",
            "
1-9 module net | namespace net
2-7 class net::Pool | template <class T> class Pool
5-5 method net::Pool::Pool | Pool()
6-6 field net::Pool::size | int size
8-8 method net::Pool::acquire | template <class T> Conn &Pool<T>::acquire() const",
        );
    }
}

#[test]
fn an_export_macro_does_not_hide_a_class() {
    check(
        "a.hpp",
        "class API Pool {\n public:\n  void drain(int n);\n};\n",
        "
1-4 class Pool | class API Pool
3-3 method Pool::drain | void drain(int n)",
    );
}

#[test]
fn ruby() {
    check(
        "a.rb",
        "module Net
  # A pool.
  class Pool < Base
    MAX = 4
    attr_reader :size
    def self.open; end
    private def acquire(n)
      local = 1
    end
  end
end
",
        "
1-11 module Net | module Net
2-10 class Net.Pool | class Pool < Base
4-4 const Net.Pool.MAX | MAX
5-5 field Net.Pool.size | attr_reader :size
6-6 method Net.Pool.open | def self.open
7-9 method Net.Pool.acquire | private def acquire(n)",
    );
}

#[test]
fn csharp_kotlin_swift_php_and_shell() {
    for (path, source, expected) in [
        (
            "A.cs",
            "namespace N;\nclass P { const int A = 1; int B { get; } P() {} }\nenum E { C }",
            "class P, const P.A, field P.B, method P.P, enum E, variant E.C",
        ),
        (
            "a.kt",
            "class P(val a: Int, b: Int) {\n companion object {\n const val C = 1\n }\n}\nfun f() {}\n",
            "class P, field P.a, const P.C, function f",
        ),
        (
            "a.swift",
            "let a = 1\nstruct P { var b = 2 }\nextension P { func f() {} }\nenum E { case c }\n",
            "const a, struct P, field P.b, impl P, method P.f, enum E, variant E.c",
        ),
        (
            "a.php",
            "<?php define('A', 1); class P { const B = 1; public $c; function f() { $d = 1; } }",
            "const A, class P, const P.B, field P.c, method P.f",
        ),
        (
            "run",
            "#!/bin/sh\nexport A=1\nf() { b=2; }\n",
            "variable A, function f",
        ),
    ] {
        let found = definitions_touching(path, source.as_bytes(), &[(1, u32::MAX)]);
        let found: Vec<_> = found
            .iter()
            .map(|d| format!("{} {}", d.kind, d.name))
            .collect();
        assert_eq!(found.join(", "), expected);
    }
}

#[test]
fn broken_source_keeps_its_sound_definitions() {
    let found = definitions(
        Language::Rust,
        b"// \xff\xfe\nfn a() {}\n) ] \xff\nfn b() {}\n",
    );
    assert_eq!(
        found.iter().map(|d| &d.name).collect::<Vec<_>>(),
        ["a", "b"]
    );
}

#[test]
fn a_long_signature_is_cut() {
    let source = format!("fn a({}) {{}}", "é: u8, ".repeat(900));
    let found = definitions(Language::Rust, source.as_bytes());
    assert_eq!(found[0].signature.chars().count(), 200);
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let source = "mod a {".repeat(10_000) + &"}".repeat(10_000);
    assert_eq!(
        definitions(Language::Rust, source.as_bytes())[1].name,
        "a::a"
    );
}

#[test]
fn a_file_over_budget_is_given_up_and_the_next_is_parsed() {
    let source = format!("const A: u8 = {}", "(".repeat(2 << 20));
    assert_eq!(definitions(Language::Rust, source.as_bytes()), []);
    assert_eq!(definitions(Language::Rust, b"fn a() {}").len(), 1);
}

#[test]
fn names_shorten_and_paths_name_languages() {
    assert_eq!(["a::b", "a.b", "b"].map(short_name), ["b"; 3]);
    assert_eq!(Language::of("x/A.RS"), Some(Language::Rust));
    assert_eq!(Language::of("Rakefile"), Some(Language::Ruby));
    assert_eq!(["a.rs/b", "go", "a.md"].map(Language::of), [None; 3]);
}
