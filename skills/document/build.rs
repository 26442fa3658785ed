fn main() {
    println!("cargo::rerun-if-changed=src/pdf/native.c");
    cc::Build::new().file("src/pdf/native.c").compile("skillmesh-pdf-native");
}
