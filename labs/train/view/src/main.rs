fn main() {
    kit_view::register_lab(train_view::VIEW);
}
