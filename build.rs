fn main() {
    // The pages are embedded, and Cargo would not notice a new file among them by itself.
    println!("cargo::rerun-if-changed=web");
}
