fn main() {
    kit_view::register_lab(agent_view::VIEW);
}
