// Kleene's three-valued logic: a doubt counts only where the other operands leave the answer open.
import { Doubt } from '../doubt.js';
import type { Test } from '../run/state.js';

export function not(test: Test): Test {
  return (run) => {
    const truth = test(run);
    return truth instanceof Doubt ? truth : !truth;
  };
}

export function anyOf(tests: readonly Test[]): Test {
  return (run) => {
    let doubt: Doubt | undefined;
    for (const test of tests) {
      const before = run.captures;
      const truth = test(run);
      // After a doubt, a server may have stopped before this test and so never have set its match variables.
      if (doubt && run.captures !== before) run.captures = doubt;
      if (truth === true) return true;
      if (truth !== false) doubt ??= truth;
    }
    return doubt ?? false;
  };
}

export function allOf(tests: readonly Test[]): Test {
  return not(anyOf(tests.map(not)));
}
