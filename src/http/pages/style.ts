/** The one stylesheet. The content policy names its hash, and allows no `style` attribute. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --text: #1b1f24; --muted: #57606a; --line: #d5dae0;
  --accent: #0b5cc4; --on-accent: #fff; --good: #17692f; --bad: #b3261e; --note: #fff6dc;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #14171b; --card: #1e2329; --text: #e6e9ed; --muted: #a0aab5; --line: #39414b;
    --accent: #7db4ff; --on-accent: #10151c; --good: #72d08c; --bad: #ff958c; --note: #3a3217;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
header, main { max-width: 52rem; margin: 0 auto; padding: 1rem; }
header, nav, .actions { display: flex; flex-wrap: wrap; align-items: center; gap: .5rem 1rem; }
header { justify-content: space-between; padding-bottom: 0; }
h1 { margin: .5rem 0 1rem; font-size: 1.5rem; line-height: 1.25; }
h2 { margin: 1.5rem 0 .5rem; font-size: 1.15rem; }
a { color: var(--accent); }
nav a { padding: .5rem 0; }
nav a[aria-current] { color: inherit; font-weight: 600; text-decoration: none; }
code, pre { font: .9rem/1.45 ui-monospace, monospace; }
pre { white-space: pre-wrap; }
summary { padding: .5rem 0; cursor: pointer; }
.card, .note { margin: 1rem 0; padding: 1rem; border: 1px solid var(--line); border-radius: .5rem; background: var(--card); }
.note { background: var(--note); }
.card > :first-child { margin-top: 0; }
.card > :last-child, .card > form:last-child > :last-child { margin-bottom: 0; }
footer { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 0 1rem; margin-top: 2rem; }
.muted, dt, th { color: var(--muted); }
.good { color: var(--good); }
.bad { color: var(--bad); }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .25rem 1rem; }
dd { margin: 0; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; overflow-wrap: break-word; }
th, td { padding: .5rem .75rem .5rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
fieldset { margin: 1rem 0; padding: 0; border: 0; }
legend { padding: 0; font-weight: 600; }
label { display: flex; align-items: baseline; gap: .6rem; padding: .5rem 0; }
input, select, button { font: inherit; accent-color: var(--accent); }
input { max-width: 100%; }
input[type=checkbox] { flex: none; }
button, .button {
  display: inline-block; min-height: 2.75rem; padding: .55rem 1.1rem; border: 1px solid var(--line); border-radius: .4rem;
  background: var(--card); color: inherit; text-decoration: none; cursor: pointer;
}
.primary { border-color: var(--accent); background: var(--accent); color: var(--on-accent); font-weight: 600; }
.danger { border-color: var(--bad); color: var(--bad); }
@media (max-width: 30rem) {
  nav { flex: 1 0 100%; justify-content: space-between; gap: 0 .5rem; }
  dl { display: block; }
  dd { margin-bottom: .5rem; }
  .actions > *, .actions button { width: 100%; text-align: center; }
}
`;
