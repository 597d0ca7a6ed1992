"""A small program in each language: `checkout` uses `charge`, `FEE` and `Order`, but not `refund`.

Every `checkout` holds "* 2", for an edit to change, and every `charge` holds "+ 30".
"""

from dataclasses import dataclass


@dataclass
class Shop:
    files: dict
    library: str
    user: str
    field: tuple  # A change to a field of Order.
    comment: str = "//"


SHOPS = {
    "python": Shop({
        "shop/__init__.py": "",
        "shop/billing.py": '''FEE = 25


class Order:
    cents: int = 0

    def describe(self):
        return 'order'


def charge(cents):
    total = cents + 30
    return total


def refund(cents):
    return cents - 40
''',
        "shop/cart.py": '''from shop.billing import FEE, Order, charge


def checkout(order: Order):
    paid = charge(7) + FEE
    return paid * 2


def count(items):
    return items * 9
'''}, "shop/billing.py", "shop/cart.py", ("cents: int", "cents: float"), "#"),
    "javascript": Shop({
        "src/billing.js": '''export const FEE = 25;

export class Order {
  cents = 0;

  describe() {
    return 'order';
  }
}

export function charge(cents) {
  const total = cents + 30;
  return total;
}

export function refund(cents) {
  return cents - 40;
}
''',
        "src/cart.js": '''import { FEE, Order, charge } from './billing.js';

export function checkout() {
  const order = new Order();
  const paid = charge(7) + FEE;
  return paid * 2;
}

export function count(items) {
  return items * 9;
}
'''}, "src/billing.js", "src/cart.js", ("cents = 0", "cents = null")),
    "typescript": Shop({
        "src/billing.ts": '''export const FEE = 25;

export interface Order {
  cents: number;
}

export const charge = (cents: number): number => {
  const total = cents + 30;
  return total;
};

export function refund(cents: number): number {
  return cents - 40;
}
''',
        "src/cart.tsx": '''import { FEE, type Order, charge } from './billing';

export function checkout(order: Order) {
  const paid = charge(7) + FEE;
  return <b title='paid'>{paid * 2}</b>;
}

export function count(items: number) {
  return items * 9;
}
'''}, "src/billing.ts", "src/cart.tsx", ("cents: number;", "cents: string;")),
    "java": Shop({
        "src/shop/Billing.java": '''package shop;

public class Billing {
    public static final int FEE = 25;

    public static class Order {
        public int cents;

        public String describe() {
            return "order";
        }
    }

    public static int charge(int cents) {
        int total = cents + 30;
        return total;
    }

    public static int refund(int cents) {
        return cents - 40;
    }
}
''',
        "src/shop/Cart.java": '''package shop;

public class Cart {
    int checkout(Billing.Order order) {
        int paid = Billing.charge(7) + Billing.FEE;
        return paid * 2;
    }

    int count(int items) {
        return items * 9;
    }
}
'''}, "src/shop/Billing.java", "src/shop/Cart.java", ("int cents;", "long cents;")),
    "go": Shop({
        "go.mod": "module example.com/shop\n\ngo 1.19\n",
        "billing/billing.go": '''package billing

const FEE = 25

type Order struct {
    Cents int
}

func Charge(cents int) int {
    total := cents + 30
    return total
}

func Refund(cents int) int {
    return cents - 40
}
''',
        "cart/cart.go": '''package cart

import "example.com/shop/billing"

func checkout(order billing.Order) int {
    paid := billing.Charge(7) + billing.FEE
    return paid * 2
}

func count(items int) int {
    return items * 9
}
'''}, "billing/billing.go", "cart/cart.go", ("Cents int", "Cents int64")),
    "rust": Shop({
        "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\n',
        "src/lib.rs": "pub mod billing;\npub mod cart;\n",
        "src/billing.rs": '''pub const FEE: i32 = 25;

pub struct Order {
    pub cents: i32,
}

impl Order {
    pub fn describe(&self) -> &str {
        "order"
    }
}

pub fn charge(cents: i32) -> i32 {
    let total = cents + 30;
    total
}

pub fn refund(cents: i32) -> i32 {
    cents - 40
}
''',
        "src/cart.rs": '''use crate::billing::{charge, Order, FEE};

pub fn checkout(order: &Order) -> i32 {
    let paid = charge(7) + FEE;
    paid * 2
}

pub fn count(items: i32) -> i32 {
    items * 9
}
'''}, "src/billing.rs", "src/cart.rs", ("pub cents: i32", "pub cents: i64")),
    "c": Shop({
        "include/billing.h": "int charge(int cents);\nint refund(int cents);\n",
        "include/order.h": "#define FEE 25\n\nstruct Order {\n    int cents;\n};\n",
        "src/money.c": '''#include "billing.h"

int charge(int cents) {
    int total = cents + 30;
    return total;
}

int refund(int cents) {
    return cents - 40;
}
''',
        "src/cart.c": '''#include "billing.h"
#include "order.h"

int checkout(struct Order *order) {
    int paid = charge(7) + FEE;
    return paid * 2;
}

int count(int items) {
    return items * 9;
}
'''}, "src/money.c", "src/cart.c", ("int cents;", "long cents;")),
    "cpp": Shop({
        "billing.hpp": '''namespace shop {

constexpr int FEE = 25;

class Order {
  public:
    int cents;
    const char *describe() const { return "order"; }
};

int charge(int cents);

}
''',
        "billing.cpp": '''#include "billing.hpp"

namespace shop {

int charge(int cents) {
    int total = cents + 30;
    return total;
}

int refund(int cents) {
    return cents - 40;
}

}
''',
        "cart.cpp": '''#include "billing.hpp"

int checkout(const shop::Order &order) {
    int paid = shop::charge(7) + shop::FEE;
    return paid * 2;
}

int count(int items) {
    return items * 9;
}
'''}, "billing.cpp", "cart.cpp", ("int cents;", "long cents;")),
}


def open_shop(project, language="python"):
    shop = SHOPS[language]
    for path, text in shop.files.items():
        project.write(path, text)
    project.commit("Start")
    return shop


def change(project, old, new, path=None):
    """Somebody other than the agent changes `path`, or else the one file that holds `old`."""
    files = [project.root / path] if path else [
        file for file in project.root.rglob("*")
        if file.is_file() and ".git" not in file.parts and old.encode() in file.read_bytes()]
    assert len(files) == 1 and old.encode() in files[0].read_bytes(), files
    files[0].write_bytes(files[0].read_bytes().replace(old.encode(), new.encode(), 1))
