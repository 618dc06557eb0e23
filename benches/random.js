// A Lehmer generator with a fixed seed, so that benchmark inputs are the same on every run.

let state = 1;

/** Returns an integer from 0 to `bound - 1`. */
export function sampleBelow(bound) {
  state = (state * 48_271) % 2_147_483_647;
  return state % bound;
}
