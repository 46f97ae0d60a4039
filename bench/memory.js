// Resident memory in megabytes, as Linux reports it.
import { readFileSync } from 'node:fs';

/** Empty for a process that has just ended. */
function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch (error) {
    if (error.code === 'ENOENT' || error.code === 'ESRCH') return '';
    throw error;
  }
}

/** A field of a process's status, such as `VmRSS` for now or `VmHWM` for the peak. */
export function memoryOf(pid, field) {
  const kibibytes = new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(procFile(pid, 'status'));
  return (Number(kibibytes?.[1] ?? 0) * 1024) / 1e6;
}

/** A process and all below it. They map the same Node binary, which is counted once. */
export function memoryOfTree(pid) {
  const own = (id) => {
    const children = procFile(id, `task/${id}/children`).match(/\d+/g) ?? [];
    return children.reduce((sum, child) => sum + own(child), memoryOf(id, 'RssAnon'));
  };
  return own(pid) + memoryOf(pid, 'RssFile');
}
