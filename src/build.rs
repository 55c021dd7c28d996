//! The built-in rulesets and the table's assets are embedded, and cargo would not notice a new file among them.

fn main() {
    println!("cargo::rerun-if-changed=rulesets");
    println!("cargo::rerun-if-changed=src/web/assets");
}
