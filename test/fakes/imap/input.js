/** Hands out a socket's bytes as lines and counted runs. After the end, reads give undefined. */
export class Input {
  #bytes = '';
  #ended = false;
  #wake = () => {};

  get pending() {
    return this.#bytes.length > 0;
  }

  push(chunk) {
    this.#bytes += chunk.toString('latin1');
    this.#wake();
  }

  end() {
    this.#ended = true;
    this.#wake();
  }

  discard() {
    this.#bytes = '';
  }

  /** The next line, with its line end. */
  async line() {
    while (!this.#bytes.includes('\n')) if (!(await this.#more())) return undefined;
    return this.take(this.#bytes.indexOf('\n') + 1);
  }

  async take(count) {
    while (this.#bytes.length < count) if (!(await this.#more())) return undefined;
    const taken = this.#bytes.slice(0, count);
    this.#bytes = this.#bytes.slice(count);
    return taken;
  }

  async #more() {
    if (this.#ended) return false;
    await new Promise((resolve) => (this.#wake = resolve));
    return true;
  }
}
