/// Resumable work. A page runs a few steps between frames, and the command runs them in a loop.
/// The step size must not affect the result.
pub trait Job {
    /// Does about `budget` units of work, each near a microsecond. Returns whether the job is done.
    fn run_step(&mut self, budget: u32) -> bool;

    /// Returns `None` if the total amount of work is unknown.
    fn get_progress_percent(&self) -> Option<u64>;

    fn run_to_completion(&mut self) {
        while !self.run_step(u32::MAX) {}
    }
}
