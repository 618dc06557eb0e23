fn main() {
    kit_view::register_lab(latency_view::VIEW);
}
