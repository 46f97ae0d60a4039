import { toBytes } from './wire.js';

const EFFECTS = ['wait', 'inject', 'refuse', 'refuseLiteral', 'reply', 'rewrite', 'cut', 'hang', 'greeting'];

/** The scripted faults of one server. The oldest that matches a command is the one that fires. */
export class Faults {
  #armed = new Set();

  add({ match, times = 1, ...effects }) {
    // A misspelt fault would otherwise leave a test passing against a healthy server.
    const unknown = Object.keys(effects).find((name) => !EFFECTS.includes(name));
    if (unknown) throw new TypeError(`Unknown fault "${unknown}"; use ${EFFECTS.join(', ')}`);
    if (![undefined, 'before', 'after', 'during'].includes(effects.cut)) {
      throw new TypeError('cut is "before", "after" or "during"');
    }
    const fault = { match, times, effects };
    const triggered = new Promise((resolve) => (fault.announce = resolve));
    fault.handle = { hits: 0, triggered, remove: () => void this.#armed.delete(fault) };
    this.#armed.add(fault);
    return fault.handle;
  }

  /** The effects due at a stage ('greeting', 'literal' or 'command'); empty when there are none. */
  take(stage, command) {
    for (const fault of this.#armed) {
      if (stageOf(fault.effects) !== stage || (command && !matches(fault.match, command))) continue;
      if (++fault.handle.hits >= fault.times) this.#armed.delete(fault);
      fault.announce(command);
      return fault.effects;
    }
    return {};
  }
}

function stageOf(effects) {
  if (effects.greeting !== undefined) return 'greeting';
  return effects.refuseLiteral ? 'literal' : 'command';
}

function matches(match, command) {
  if (match === undefined) return true;
  return typeof match === 'function' ? match(command) : command.text.search(match) >= 0;
}

export function scriptedBytes(script, command) {
  return toBytes(typeof script === 'function' ? script(command) : script).replaceAll('$TAG', command.tag);
}

export function scriptedLines(lines, command) {
  return [lines]
    .flat()
    .map((line) => scriptedBytes(line, command).replace(/(\r\n)?$/, '\r\n'))
    .join('');
}
