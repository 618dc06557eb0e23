fn main() {
    kit_view::register_lab(rails_view::VIEW);
}
