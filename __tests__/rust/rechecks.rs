//! The exact files that an edit re-checks. One too few is a false pass, and one too many is lost speed.

use expect_test::expect;
use serde_json::json;

use crate::fixture::Fixture;
use crate::scripted::LIBRARY;

const PRICE: &str = "\
export interface Item { cents: number }
export function price(item: Item): number { return item.cents; }
export function label() { return String(1); } //: string
";

fn shop() -> Fixture {
    Fixture::new(&[
        ("price.ts", PRICE),
        ("index.ts", r#"export * from "./price";"#),
        ("cart.ts", r#"import { price } from "./index"; export function total(): number { return price(null!); }"#),
        ("order.ts", r#"import type { Item } from "./price"; export interface Order { items: Item[] }"#),
        ("receipt.ts", r#"import type { Order } from "./order"; export function print(order: Order): void {}"#),
        ("page.ts", r#"import { total } from "./cart"; export const sum: number = total();"#),
        ("tag.ts", r#"import * as prices from "./price"; export const text: string = prices.label();"#),
        ("env.d.ts", "declare const VERSION: string;"),
    ])
}

#[test]
fn a_body_under_a_written_type_stays_in_its_file() {
    expect!["price.ts"].assert_eq(&shop().rechecks_edit("price.ts", "item.cents;", "item.cents + 1;"));
}

#[test]
fn a_signature_reaches_its_users_through_a_barrel_and_stops_at_their_written_types() {
    expect!["cart.ts price.ts"].assert_eq(&shop().rechecks_edit("price.ts", "(item: Item)", "(item: Item, n: 1)"));
}

#[test]
fn a_member_travels_on_through_the_types_that_name_it() {
    expect!["cart.ts order.ts price.ts receipt.ts"].assert_eq(&shop().rechecks_edit(
        "price.ts",
        "cents: number",
        "cents: string",
    ));
}

#[test]
fn inferred_code_reaches_its_users_only_if_the_compiler_gives_another_type() {
    expect!["price.ts"].assert_eq(&shop().rechecks_edit("price.ts", "String(1)", "String(2)"));
    let retyped = PRICE.replace("String(1)", "1").replace("//: string", "//: number");
    expect!["price.ts tag.ts"].assert_eq(&shop().rechecks(json!({ "files": { "price.ts": retyped } })));
}

#[test]
fn a_new_export_reaches_no_user_of_the_old_ones() {
    expect!["index.ts price.ts"].assert_eq(&shop().rechecks_edit(
        "price.ts",
        "export interface",
        "export const n = 1; export interface",
    ));
}

#[test]
fn a_new_file_is_checked_alone() {
    expect!["new.ts"].assert_eq(&shop().rechecks(json!({ "files": { "new.ts": "export const n = 1;" } })));
}

#[test]
fn a_deleted_file_reaches_its_importers() {
    expect!["receipt.ts"].assert_eq(&shop().rechecks(json!({ "files": { "order.ts": null } })));
}

#[test]
fn prose_is_checked_by_nobody() {
    expect![""].assert_eq(&shop().rechecks(json!({ "files": { "README.md": "# Shop" } })));
}

#[test]
fn a_global_an_option_or_a_file_that_does_not_parse_re_checks_everything() {
    let everything = expect!["cart.ts env.d.ts index.ts order.ts page.ts price.ts receipt.ts tag.ts"];
    everything.assert_eq(&shop().rechecks_edit("env.d.ts", "string", "number"));
    everything.assert_eq(&shop().rechecks_edit("../tsconfig.json", "{}", r#"{ "strict": true }"#));
    everything.assert_eq(&shop().rechecks_edit("page.ts", "total();", "total(;"));
}

#[test]
fn a_change_on_disk_is_re_checked_once_like_any_edit() {
    let mut shop = shop();
    shop.disk.put("/p/src/price.ts", &PRICE.replace("(item: Item)", "(item: Item, n: 1)"));
    expect!["cart.ts price.ts"].assert_eq(&shop.rechecks(json!({ "files": {} })));
    expect![""].assert_eq(&shop.rechecks(json!({ "files": {} })));
}

#[test]
fn a_file_that_is_not_re_checked_keeps_its_errors() {
    let mut project = Fixture::new(&[("a.ts", "export const a = 1;"), ("old.ts", "export const b = WRONG;")]);
    let summary = project.judge(json!({ "files": { "a.ts": "export const a = WRONG;" } })).summary;
    assert_eq!((summary.checked_files, summary.new_errors, summary.total_errors), (1, 1, 2));
}

/// `middle` is inferred from `source`, and has the type that the script gives it.
fn chain(middle_type: &str) -> Fixture {
    let middle = format!(r#"import {{ read }} from "./source"; export const middle = wrap(read()); {middle_type}"#);
    Fixture::new(&[
        ("source.ts", "export interface Row { id: 1 } export declare function read(): Row;"),
        ("middle.ts", &middle),
        ("user.ts", r#"import { middle } from "./middle"; export function show(): void { print(middle); }"#),
    ])
}

#[test]
fn a_declaration_that_only_uses_a_change_is_asked_before_it_passes_that_on() {
    let rechecks = |middle_type| chain(middle_type).rechecks_edit("source.ts", "id: 1", "id: 2");
    expect!["middle.ts source.ts"].assert_eq(&rechecks("//: string"));
    expect!["middle.ts source.ts user.ts"].assert_eq(&rechecks("//: Row of source.ts"));
    expect!["middle.ts source.ts user.ts"].assert_eq(&rechecks("// a type that is not described"));
}

#[test]
fn a_class_is_asked_about_member_by_member() {
    let class = "export class Cart {\n  private total = () => sum(1); //: number\n  odd() { return mix(1); }\n  log() { say(1); }\n}";
    let user = r#"import { Cart } from "./cart"; export function open(): void { new Cart(); }"#;
    let rechecks = |old, new| Fixture::new(&[("cart.ts", class), ("user.ts", user)]).rechecks_edit("cart.ts", old, new);
    expect!["cart.ts"].assert_eq(&rechecks("sum(1)", "sum(2)"));
    expect!["cart.ts"].assert_eq(&rechecks("say(1)", "say(2)"));
    expect!["cart.ts user.ts"].assert_eq(&rechecks("mix(1)", "mix(2)"));
}

#[test]
fn a_global_reaches_those_who_name_it_unless_there_is_another_way_to_it() {
    let globals = "interface User { id: 1 }\ninterface Window { app: 2 }\ndeclare var build: 3;";
    let files = [
        (LIBRARY, "interface Window {}"),
        ("env.d.ts", globals),
        ("team.ts", "export interface Team { lead: User }"),
        ("page.ts", r#"import type { Team } from "./team"; export function show(team: Team): void {}"#),
        ("other.ts", "export const other = 1;"),
    ];
    let rechecks = |old| Fixture::new(&files).rechecks_edit("env.d.ts", old, "0");
    expect!["env.d.ts page.ts team.ts"].assert_eq(&rechecks("1"));
    let everything = expect!["../../compiler/lib.es5.d.ts env.d.ts other.ts page.ts team.ts"];
    everything.assert_eq(&rechecks("2"));
    everything.assert_eq(&rechecks("3"));
}
