"""What the code graph finds and resolves in each language.

A comment `=> path:name` says where the line's call of `name` leads, and `=> ?name` that it must
not be resolved exactly. The target's own line is marked `<= name`."""

import re

import pytest

PROJECTS = {
    "python": {
        "src/shop/__init__.py": "from .billing import charge as pay\n",
        "src/shop/billing.py": """
class Account:
    def close(self):  # <= close
        pass

class Card(Account):  # <= Card
    def limit(self):  # <= limit
        self.close()  # => src/shop/billing.py:close

def charge(card):  # <= pay
    card.limit()  # => ?limit

def issue() -> "Card":  # <= issue
    pass
""",
        "tests/use.py": """
import shop.billing
from shop import pay
from shop.billing import Card

class Till:
    def __init__(self, card: Card | None):
        self.card = card

    def run(self, cards: list[Card], flag):
        self.card.limit()  # => src/shop/billing.py:limit
        pay(1)  # => src/shop/billing.py:pay
        made = shop.billing.issue()  # => src/shop/billing.py:issue
        made.close()  # => src/shop/billing.py:close
        for card in cards:
            card.limit()  # => src/shop/billing.py:limit
        either = Card()  # => src/shop/billing.py:Card
        if flag:
            either = flag
        either.limit()  # => ?limit

def shadowed(pay):
    pay()  # => ?pay
""",
    },
    "typescript": {
        "tsconfig.json": '{ /* aliases */ "compilerOptions": {"paths": {"@/*": ["./src/*"],}}}',
        "src/index.ts": "export * from './cart.js';\nexport { default as tax } from './tax';\n",
        "src/tax.ts": "export default function rate() {} // <= tax\n",
        "src/cart.ts": """
export class Cart { // <= Cart
  total(): number { return 1; } // <= total
}
export const load = async (): Promise<Cart> => null; // <= load
export const api = {
  list() {}, // <= list
  load,
};
export const Badge = () => null; // <= Badge
""",
        "src/view.tsx": """
import { Cart, load, tax, api, Badge } from '@/index';
import * as all from './cart';
class Page {
  constructor(private cart: Cart) {}
  async show(other: any) {
    this.cart.total(); // => src/cart.ts:total
    const cart = await load(); // => src/cart.ts:load
    cart.total(); // => src/cart.ts:total
    other.total(); // => ?total
    tax(); // => src/tax.ts:tax
    api.list(); // => src/cart.ts:list
    api.load(); // => src/cart.ts:load
    new all.Cart(); // => src/cart.ts:Cart
    return <Badge />; // => src/cart.ts:Badge
  }
}
""",
    },
    "javascript": {
        "lib/queue.js": """
function Queue() {} // <= Jobs
Queue.prototype.drain = function () {}; // <= drain
module.exports = Queue;
""",
        "lib/util.js": """
function trim() {} // <= clean
exports.pad = function () {}; // <= pad
exports.clean = trim;
""",
        "main.js": """
const Jobs = require('./lib/queue');
const { clean } = require('./lib/util');
function main(items) {
  const jobs = new Jobs(); // => lib/queue.js:Jobs
  jobs.drain(); // => lib/queue.js:drain
  clean(); // => lib/util.js:clean
  require('./lib/util').pad(); // => lib/util.js:pad
  later(); // => main.js:later
  items.map((clean) => clean()); // => ?clean
  function later() {} // <= later
}
""",
    },
    "java": {
        "src/main/java/a/Base.java": """package a;
public class Base {
  public static int twice(int n) { return n; } // <= twice
  void log(String text) {}
  void log(Base other) {} // <= log
  public Base next() { return this; } // <= next
}
""",
        "src/main/java/a/Child.java": """package a;
class Child extends Base {
  void run(Base other, int log) {
    log(other); // => src/main/java/a/Base.java:log
  }
}
""",
        "src/test/java/b/Use.java": """package b;
import a.*;
import static a.Base.twice;
class Use {
  java.util.List<Base> all;
  void run(Unknown thing) {
    twice(1); // => src/main/java/a/Base.java:twice
    all.get(0).next(); // => src/main/java/a/Base.java:next
    thing.next(); // => ?next
    new Runnable() { public void run() { help(); } }; // => src/test/java/b/Use.java:help
  }
  void help() {} // <= help
}
""",
    },
    "go": {
        "go.mod": "module example.com/app\n",
        "store/store.go": """package store
type base struct{}
type Store struct{ *base }
func Open() (*Store, error) { return nil, nil } // <= Open
""",
        "store/close.go": "package store\nfunc (b *base) Close() {} // <= Close\n",
        "help.go": "package main\nfunc help() {} // <= help\n",
        "main.go": """package main
import (
    "os"
    "example.com/app/store"
)
func main() {
    s, _ := store.Open() // => store/store.go:Open
    defer s.Close() // => store/close.go:Close
    f, _ := os.Open("x") // => ?Open
    f.Close() // => ?Close
    help() // => help.go:help
}
""",
    },
    "rust": {
        "Cargo.toml": '[package]\nname = "my-app"\n',
        "src/lib.rs": "pub mod store;\npub fn help() {} // <= help\n",
        "src/store.rs": """
pub struct Store { len: usize }
pub trait Named { fn name(&self) {} } // <= name
impl Named for Store {}
impl Store {
    pub fn open() -> Result<Self, ()> { todo!() } // <= open
    pub fn len(&self) -> usize { // <= len
        crate::help(); // => src/lib.rs:help
        self.len
    }
}
""",
        "tests/use.rs": """
use my_app::store::{Named, Store};
fn run(text: String) -> Result<(), ()> {
    let store = Store::open()?; // => src/store.rs:open
    assert_eq!(store.len(), 0); // => src/store.rs:len
    store.name(); // => src/store.rs:name
    text.len(); // => ?len
}
""",
    },
    "c": {
        "include/list.h": "int list_size(void);\n#define TWICE(x) (2 * (x)) // <= TWICE\n",
        "list.c": """#include "list.h"
static int help(void) { return 0; }
static int hidden(void) { return 0; }
int list_size(void) { return 0; } // <= list_size
""",
        "main.c": """#include "list.h"
static int help(void) { return 1; } // <= help
int main(void) {
    list_size(); // => list.c:list_size
    TWICE(1); // => include/list.h:TWICE
    hidden(); // => ?hidden
    return help(); // => main.c:help
}
""",
    },
    "cpp": {
        "shape.h": """namespace geo {
class GEO_EXPORT Shape {
 public:
  int area(int scale = 1) const;
  int area(int w, int h) const;
  int sides() const { return 0; } // <= sides
};
class Square : public Shape {};
GEO_API Square make();
}
""",
        "shape.cpp": """#include "shape.h"
namespace geo {
int Shape::area(int scale) const { // <= area
  return sides(); // => shape.h:sides
}
int Shape::area(int w, int h) const { return 0; }
Square make() { return {}; } // <= make
}
""",
        "main.cpp": """#include "shape.h"
using namespace geo;
int run(std::unique_ptr<geo::Square> square, Other other) {
  square->area(); // => shape.cpp:area
  auto made = make(); // => shape.cpp:make
  made.sides(); // => shape.h:sides
  other.sides(); // => ?sides
}
TEST_F(Square, HasSides) {
  sides(); // => shape.h:sides
}
""",
    },
}


def marks(files, arrow):
    for path, text in files.items():
        for number, line in enumerate(text.split("\n"), 1):
            if mark := re.search(rf"(?:#|//) {arrow} (\S+)$", line):
                yield path, number, mark[1]


@pytest.mark.parametrize("language", PROJECTS)
def test_calls_lead_to_their_definitions(project, language):
    files = PROJECTS[language]
    for path, text in files.items():
        project.write(path, text)
    exact = {(use["path"], use["line"], use["name"]): (use["target_path"], use["target_line"])
             for use in project.json("code", "outline", ".", "--uses")["uses"]
             if use["kind"] == "call" and use["certainty"] == "exact"}
    targets = {f"{path}:{name}": (path, line) for path, line, name in marks(files, "<=")}
    expected = {(path, line, re.split("[:?]", mark)[1]): None if mark[0] == "?" else targets[mark]
                for path, line, mark in marks(files, "=>")}
    assert {call: exact.get(call) for call in expected} == expected


@pytest.mark.parametrize("language", PROJECTS)
def test_callers_are_the_reverse_of_callees(project, language):
    files = PROJECTS[language]
    for path, text in files.items():
        project.write(path, text)
    targets = {f"{path}:{name}": f"{path}:{line}" for path, line, name in marks(files, "<=")}
    for path, line, mark in marks(files, "=>"):
        if mark in targets:
            callers = project.json("code", "callers", targets[mark])["symbols"]
            assert (path, line) in {(caller["path"], use["line"])
                                    for caller in callers for use in caller["uses"]}, mark


@pytest.mark.parametrize("path, text, expected", [
    ("a.py", "LIMIT = 1\nclass A:\n  x: int\n  def f(self):\n    self.y = 1\n",
     "constant LIMIT, class A, field A.x, method A.f, field A.y"),
    ("a.ts", "interface I { f(): void }\ntype T = 1\nenum E { X }\nlet v\nclass C { #p = 1 }",
     "interface I, method I.f, type T, class E, constant E.X, variable v, class C, field C.#p"),
    ("A.java", "record A(int x) { static final int N = 1; enum E { X } A {} }",
     "class A, field A.x, constant A.N, class A.E, constant A.E.X, method A.A"),
    ("a.go", "package a\nconst N = 1\ntype T struct { x int }\nfunc (t *T) F() {}\n",
     "constant N, class T, field T.x, method T.F"),
    ("a.rs", "const N: u8 = 1; enum E { X } mod m { fn f() {} } impl E { fn g() {} }",
     "constant N, class E, constant E.X, module m, function m.f, method E.g"),
    ("a.c", "#define N 1\ntypedef struct { int (*f)(void); } T;\nenum { X };\nchar *g(void) {}",
     "macro N, class T, field T.f, constant X, function g"),
    ("a.cpp", "namespace n { template <class T> struct S { ~S(); T x; }; void S::f() {} }",
     "module n, class n.S, method n.S.~S, field n.S.x, method n.S.f"),
    ("a.json", '{"db": {"port": 1}}', "key db, key db.port"),
    ("a.yaml", "db:\n  port: 1\n", "key db, key db.port"),
    ("a.toml", "[tool.db]\nport = 1\n", "key tool.db, key tool.db.port"),
    ("a.properties", "# no\ndb.port = 1,\\\n  2\nname: x\n", "key db.port, key name"),
])
def test_symbols(project, path, text, expected):
    project.write(path, text)
    symbols = project.json("code", "outline", path)["symbols"]
    assert ", ".join(f"{symbol['kind']} {symbol['qualified']}" for symbol in symbols) == expected


@pytest.mark.parametrize("path, text, routes", [
    ("a.py", "bp = Blueprint('a', url_prefix='/api')\n"
     "@bp.route('/users', methods=['GET', 'POST'])\ndef handle(): pass\n",
     ["GET /api/users", "POST /api/users"]),
    ("a.py", "router = APIRouter(prefix='/v1')\n@router.delete('/{id}')\ndef handle(): pass\n",
     ["DELETE /v1/{id}"]),
    ("A.java", '@RequestMapping("/pets") class A { @PostMapping(path = "/{id}") void handle() {} }',
     ["POST /pets/{id}"]),
    ("a.js", "function handle() {}\napp.get('/a', auth, handle);\nrouter.route('/b').put(handle);\n"
     "axios.get('/c', handle);\napp.get('port');\n", ["GET /a", "PUT /b"]),
])
def test_routes_lead_to_their_handlers(project, path, text, routes):
    project.write(path, text)
    callers = project.json("code", "callers", "handle")["symbols"]
    assert [caller["name"] for caller in callers] == routes
    assert project.json("code", "callees", routes[0])["symbols"][0]["name"] == "handle"


@pytest.mark.parametrize("language", PROJECTS)
def test_any_truncated_file_is_survived(project, language):
    for path, text in PROJECTS[language].items():
        for end in range(0, len(text), 7):
            project.write(f"{end}/{path}", text[:end])
            project.write(f"tail{end}/{path}", text[end:])
    assert project.json("code", "outline", ".", "--uses")["symbols"]
