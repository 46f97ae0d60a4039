import type { Scope } from './scope.js';

export const JOURNAL_DAYS = 30;

/** A change whose process died stays `running`, and an undo that did stays `undoing`. */
export type ChangeState = 'running' | 'stopped' | 'finished' | 'undoing' | 'undone';

export interface Change<Summary> {
  readonly id: string;
  readonly startedAt: number;
  readonly state: ChangeState;
  readonly summary: Summary;
}

interface Row {
  readonly id: string;
  readonly started_at: number;
  readonly state: ChangeState;
  readonly summary: string;
}

const OWN_CHANGES = `SELECT id, started_at, state, summary FROM changes
  WHERE mailbox = ? AND caller = ? AND started_at > ?`;

/** One caller's bulk changes, each with the batches that are still to be undone. Both are stored as JSON. */
export class Journal<Summary, Batch> {
  constructor(
    private readonly scope: Scope,
    private readonly caller: string,
  ) {}

  /** Records a batch that is about to be sent; the first also opens the change. False once an undo has begun. */
  begin(id: string, summary: Summary, ordinal: number, batch: Batch): Promise<boolean> {
    return this.scope.locked(async (scope) => {
      if (ordinal === 0) await this.#open(scope, id);
      const running = await scope.run("UPDATE changes SET summary = ? WHERE id = ? AND state = 'running'", [
        JSON.stringify(summary),
        id,
      ]);
      if (running > 0) await writeBatch(scope, id, ordinal, batch);
      return running > 0;
    });
  }

  /** Records what came of a batch; undefined if it changed nothing. An undo that overtook it is then unfinished. */
  settle(id: string, summary: Summary, ordinal: number, batch: Batch | undefined): Promise<void> {
    return this.scope.locked(async (scope) => {
      await scope.run(
        `UPDATE changes SET summary = ?, state = CASE state WHEN 'undone' THEN 'undoing' ELSE state END
         WHERE id = ?`,
        [JSON.stringify(summary), id],
      );
      await writeBatch(scope, id, ordinal, batch);
    });
  }

  async end(id: string, state: 'stopped' | 'finished'): Promise<void> {
    await this.scope.run("UPDATE changes SET state = ? WHERE id = ? AND state = 'running'", [state, id]);
  }

  async setUndoState(id: string, state: 'undoing' | 'undone'): Promise<void> {
    await this.scope.run('UPDATE changes SET state = ? WHERE id = ?', [state, id]);
  }

  /** Replaces a batch, or with undefined forgets it. */
  rewrite(id: string, ordinal: number, batch: Batch | undefined): Promise<void> {
    return writeBatch(this.scope, id, ordinal, batch);
  }

  /** The last comes first. */
  async batches(id: string): Promise<{ ordinal: number; batch: Batch }[]> {
    const rows = await this.scope.query<{ ordinal: number; batch: string }>(
      'SELECT ordinal, batch FROM change_batches WHERE change_id = ? ORDER BY ordinal DESC',
      [id],
    );
    return rows.map(({ ordinal, batch }) => ({ ordinal, batch: JSON.parse(batch) as Batch }));
  }

  /** Undefined also for a change of another mailbox or caller. The methods above trust an id that this knows. */
  async find(id: string): Promise<Change<Summary> | undefined> {
    return (await this.#select('AND id = ?', id))[0];
  }

  recent(limit: number): Promise<Change<Summary>[]> {
    return this.#select('ORDER BY started_at DESC, id LIMIT ?', limit);
  }

  /** Everyone who has a change in this mailbox, for its owner. */
  async callers(): Promise<string[]> {
    const sql = 'SELECT DISTINCT caller FROM changes WHERE mailbox = ? AND started_at > ?';
    const rows = await this.scope.query<{ caller: string }>(sql, [this.scope.mailbox, oldestKept()]);
    return rows.map(({ caller }) => caller);
  }

  async #select(clause: string, value: string | number): Promise<Change<Summary>[]> {
    const values = [this.scope.mailbox, this.caller, oldestKept(), value];
    const rows = await this.scope.query<Row>(`${OWN_CHANGES} ${clause}`, values);
    return rows.map(({ id, started_at, state, summary }) => ({
      id,
      startedAt: started_at,
      state,
      summary: JSON.parse(summary) as Summary,
    }));
  }

  async #open(scope: Scope, id: string): Promise<void> {
    const oldest = [oldestKept()];
    await scope.run(
      'DELETE FROM change_batches WHERE change_id IN (SELECT id FROM changes WHERE started_at <= ?)',
      oldest,
    );
    await scope.run('DELETE FROM changes WHERE started_at <= ?', oldest);
    // A second look at an undone batch could take the new change's work for that batch's.
    await scope.run(
      "DELETE FROM change_batches WHERE change_id IN (SELECT id FROM changes WHERE mailbox = ? AND state = 'undone')",
      [scope.mailbox],
    );
    await scope.run(
      `INSERT INTO changes (id, mailbox, caller, started_at, state, summary)
       VALUES (?, ?, ?, ?, 'running', '{}')`,
      [id, scope.mailbox, this.caller, Date.now()],
    );
  }
}

function oldestKept(): number {
  return Date.now() - JOURNAL_DAYS * 24 * 60 * 60_000;
}

async function writeBatch(scope: Scope, id: string, ordinal: number, batch: unknown): Promise<void> {
  if (batch === undefined) {
    await scope.run('DELETE FROM change_batches WHERE change_id = ? AND ordinal = ?', [id, ordinal]);
    return;
  }
  await scope.run(
    `INSERT INTO change_batches (change_id, ordinal, batch) VALUES (?, ?, ?)
     ON CONFLICT (change_id, ordinal) DO UPDATE SET batch = excluded.batch`,
    [id, ordinal, JSON.stringify(batch)],
  );
}
