"""The gate on code as people write it. In each case the agent reads every file, a colleague makes
one change, and the agent changes "900" in the last file."""

import pytest
from shops import change

BANK_PY = "class Bank:\n    LIMIT = 5\n\n    def pay(self):\n        return 1\n"
BANK_JAVA = ("package a;\npublic class Bank {\n  private int calls = 3;\n"
             "  public static final int MIN = 5;\n  public int pay() {\n    return 1;\n  }\n}\n")
TILL_JAVA = ("package b;\nimport a.Bank;\nclass Till {\n  private final Bank bank = new Bank();\n"
             "  int ring(Bank other) {\n    return bank.pay() + 900;\n  }\n}\n")
BANK_GO = "package a\n\ntype Bank struct{}\n\nfunc (b *Bank) Pay() int {\n\treturn 1\n}\n"
BANK_RS = "pub struct Bank;\nimpl Bank {\n  pub fn pay(&self) -> u8 {\n    return 1;\n  }\n}\n"
BANK_HPP = "class Bank {\npublic:\n  int pay();\n};\n"
BANK_TS = "export class Bank {\n  pay() {\n    return 1;\n  }\n}\n"
PAY_JS = "function pay() {\n  return 1;\n}\n"
RING_CPP = '#include "bank.hpp"\nint ring(Bank *bank) {\n  return bank->pay() + 900;\n}\n'
BODY = ("return 1", "return 2")

STOPPED = {
    "own method": (BODY, {"a.py": BANK_PY + "\n    def ring(self):\n        self.pay(900)\n"}),
    "inherited method, src layout": (BODY, {
        "src/p/__init__.py": "", "src/p/a.py": BANK_PY,
        "src/p/b.py": "from .a import Bank\nclass T(Bank):\n  def f(self):\n    self.pay(900)\n"}),
    "class constant": (("= 5", "= 6"), {
        "a.py": BANK_PY, "b.py": "import a as m\ndef f():\n  return m.Bank.LIMIT + 900\n"}),
    "decorator added": (("def pay", "@cache\ndef pay"), {
        "a.py": "def pay():\n  return 1\n", "b.py": "from a import *\nprint(pay(), 900)\n"}),
    "indentation": (("  b()", "    b()"), {"a.py": "def f(x):\n  if x:\n    a(900)\n  b()\n"}),
    "line appended": (("  a()\n", "  a()\n  b()\n"), {
        "a.py": "def g():\n  a()\n", "b.py": "from a import g\ndef f():\n  g(900)\n"}),
    "default export": (BODY, {
        "a.js": "export default " + PAY_JS,
        "b.js": "import p from './a';\nconst f = () => p(900);\n"}),
    "CommonJS": (BODY, {
        "a.js": PAY_JS + "module.exports = { pay };\n",
        "b.js": "const { pay } = require('./a');\nfunction f() {\n  pay(900);\n}\n"}),
    "test callback": (BODY, {
        "a.js": "export " + PAY_JS,
        "a.test.js": "import { pay } from './a';\nit('pays', () => {\n  const x = pay();\n"
                     "  expect(x).toBe(900);\n});\n"}),
    "callback in a function": (BODY, {
        "a.js": PAY_JS + "function f(xs) {\n  const y = pay();\n  return xs.map((x) => {\n"
                         "    return x + y + 900;\n  });\n}\n"}),
    "injected service": (BODY, {
        "a.ts": BANK_TS, "index.ts": "export * from './a';\n",
        "b.ts": "import { Bank } from '.';\nclass T {\n  constructor(private bank: Bank) {}\n"
                "  f() {\n    return this.bank.pay() + 900;\n  }\n}\n"}),
    "type alias": (("'b'", "'c'"), {
        "a.ts": "type K = 'a' | 'b';\nfunction f(k: K) {\n  return 900;\n}\n"}),
    "Java field": (BODY, {"a/Bank.java": BANK_JAVA, "b/Till.java": TILL_JAVA}),
    "Java interface": (("int pay()", "long pay()"), {
        "Bank.java": "interface Bank {\n  int pay();\n}\n",
        "T.java": "class T {\n  int f(Bank b) {\n    return b.pay() + 900;\n  }\n}\n"}),
    "Go package": (BODY, {
        "a.go": BANK_GO,
        "b.go": "package a\n\nfunc f(b *Bank) int {\n\treturn b.Pay() + 900\n}\n"}),
    "Rust method": (BODY, {
        "src/bank.rs": BANK_RS,
        "src/main.rs": "mod bank;\nuse bank::Bank;\nfn f(b: &Bank) -> u8 {\n  b.pay() + 900\n}\n"}),
    "Rust variant": (("    B,", "    B,\n    C,"), {
        "a.rs": "enum K {\n    A,\n    B,\n}\nfn f(k: K) -> u32 {\n    900\n}\n"}),
    "C++ method": (BODY, {
        "bank.hpp": BANK_HPP,
        "impl.cpp": '#include "bank.hpp"\nint Bank::pay() {\n  return 1;\n}\n',
        "b.cpp": RING_CPP}),
    "C prototype": (("int a)", "long a)"), {
        "a.h": "int pay(int a);\n",
        "b.c": '#include "a.h"\nint f(void) {\n  return pay(900);\n}\n'}),
    "C prototype, definition beside it": (("int a);", "long a);"), {
        "a.c": '#include "a.h"\nint pay(int b) {\n  return b;\n}\n', "a.h": "int pay(int a);\n",
        "b.c": '#include "a.h"\nint f(void) {\n  return pay(900);\n}\n'}),
    "C typedef": (("int x", "long x"), {
        "a.c": "typedef struct {\n  int x;\n} point;\nint f(point *p) {\n  return 900;\n}\n"}),
}

PASSED = {
    "a caller changed": (("+ 1", "+ 2"), {"a.py": "def g():\n  f() + 1\ndef f():\n  return 900\n"}),
    "a parameter hides it": (BODY, {"a.py": "def g():\n  return 1\ndef f(g):\n  return g(900)\n"}),
    "named in a comment": (BODY, {"a.py": "def g():\n  return 1\ndef f():\n  return 900  # g()\n"}),
    "docstring": (("def g():\n", "def g():\n  '''Doc.'''\n"), {
        "a.py": "def g():\n  return 1\ndef f():\n  return g(900)\n"}),
    "reordered": (("def g():\n  a()\ndef h():\n  b()\n", "def h():\n  b()\ndef g():\n  a()\n"), {
        "a.py": "def g():\n  a()\ndef h():\n  b()\ndef f():\n  g(h(900))\n"}),
    "method added": (("    def pay", "    @property\n    def x(self): ...\n\n    def pay"), {
        "a.py": BANK_PY, "b.py": "from a import Bank\ndef f():\n  return Bank().pay() + 900\n"}),
    "first method added": (("  pass\n", "  def x(self): ...\n"), {
        "a.py": "class E(Exception):\n  pass\ndef f():\n  raise E(900)\n"}),
    "Java private field": (("= 3", "= 4"), {"a/Bank.java": BANK_JAVA, "b/Till.java": TILL_JAVA}),
    "Java other constant": (("= 5", "= 6"), {"a/Bank.java": BANK_JAVA, "b/Till.java": TILL_JAVA}),
    "TypeScript method added": (("  pay", "  @log\n  private x() {}\n  y = () => 3;\n  pay"), {
        "a.ts": BANK_TS,
        "b.ts": "import { Bank } from './a';\nconst f = (b: Bank) => b.pay(900);\n"}),
    "C++ method added": (("  int pay();", "  int pay();\nprivate:\n  void log();"), {
        "bank.hpp": BANK_HPP, "b.cpp": RING_CPP}),
    "Go method added": (("func (b", "func (c *Bank) X() {}\n\nfunc (b"), {
        "a.go": BANK_GO,
        "b.go": "package a\n\nfunc f(k *Bank) int {\n\treturn k.Pay() + 900\n}\n"}),
    "Go other constant": (("A = 1", "A = 3"), {
        "a.go": "package a\nconst (\n\tA = 1\n\tB = 2\n)\nfunc f() int {\n\treturn B + 900\n}\n"}),
    "Rust impl grew": (("impl Bank {\n", "impl Bank {\n    fn x() {}\n"), {
        "a.rs": BANK_RS + "fn f(b: &Bank) -> u8 {\n    b.pay() + 900\n}\n"}),
    "C static namesake": (BODY, {
        "a.c": "static int g(void) {\n  return 1;\n}\n",
        "b.c": "static int g(void);\nint f(void) {\n  return g() + 900;\n}\n"}),
    "another test": (("(1)", "(2)"), {
        "a.test.js": "describe('x', () => {\n  it('a', () => {\n    f(1);\n  });\n"
                     "  it('b', () => {\n    f(900);\n  });\n});\n"}),
    "another route": (("(1)", "(2)"), {
        "a.js": "const app = express();\napp.get('/a', (q, r) => {\n  r.send(1);\n});\n"
                "app.get('/b', (q, r) => {\n  r.send(900);\n});\n"}),
    "sibling in an object": (BODY, {
        "a.js": "const api = {\n  a() {\n    return 1;\n  },\n  b() {\n    return 3;\n  },\n};\n"
                "function f() {\n  return api.b(900);\n}\n"}),
}


def answer_to(project, colleague, files):
    agent = project.session()
    for path, text in files.items():
        project.write(path, text)
        agent.read(path)
    change(project, *colleague)
    return agent.try_edit(path, "900", "901")


@pytest.mark.parametrize("name", STOPPED)
def test_stopped(project, name):
    assert answer_to(project, *STOPPED[name]).decision == "deny"


@pytest.mark.parametrize("name", PASSED)
def test_passed(project, name):
    assert answer_to(project, *PASSED[name]).stdout == ""
