fn main() {
    kit_view::register_lab(payments_view::VIEW);
}
