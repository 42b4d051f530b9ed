// Kept as text, so that it ships with the compiled code and needs no build step of its own.

export const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">
<rect width="24" height="24" rx="6" fill="#4f46e5"/>
<path d="M6.5 12.5l4 4 7-9" fill="none" stroke="#fff" stroke-width="2.6" stroke-linecap="round" stroke-linejoin="round"/>
</svg>`;

export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f7f9, #111318);
  --card: light-dark(#fff, #1a1d24);
  --line: light-dark(#e1e4ea, #2e333e);
  --ink: light-dark(#1b1f29, #e6e8ee);
  --soft: light-dark(#5b6373, #9ba3b4);
  --accent: light-dark(#4f46e5, #a5a1ff);
  --good: light-dark(#13703f, #5fd394);
  --bad: light-dark(#b42318, #ff9188);
  --warn: light-dark(#935300, #f2bb5a);
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 Inter, system-ui, sans-serif; }
main { max-width: 1080px; margin: 0 auto; padding: 28px 20px 64px; overflow-wrap: break-word; }
a { color: var(--accent); text-decoration: none; }
a:hover, p a, blockquote a { text-decoration: underline; }
h1 { margin: 0 0 6px; font-size: 25px; line-height: 1.3; letter-spacing: -0.02em; }
h2 { margin: 32px 0 8px; font-size: 18px; letter-spacing: -0.01em; }
h3 { margin: 0; font-size: 15px; }
h4 { margin: 10px 0 4px; font-size: 13px; color: var(--soft); }
p, ul { margin: 6px 0; }
ul { padding-left: 20px; }
small { display: block; color: var(--soft); font-size: 13px; overflow-wrap: anywhere; }
code, pre { font: 12.5px/1.55 var(--mono); }
pre { margin: 6px 0; padding: 12px; max-height: 480px; overflow: auto; white-space: pre-wrap; overflow-wrap: anywhere;
  background: var(--page); border: 1px solid var(--line); border-radius: 8px; }
blockquote { margin: 12px 0; padding: 2px 14px; border-left: 3px solid var(--accent); }
blockquote.lead { margin: 12px 0 8px; white-space: pre-line; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
[id] { scroll-margin-top: 16px; }
.skip { position: absolute; top: 8px; left: -999px; padding: 6px 12px; background: var(--card); border-radius: 7px; }
.skip:focus { left: 8px; }
.crumb { margin: -8px 0 6px; font-size: 14px; }
.lead { max-width: 82ch; font-size: 16px; margin-bottom: 10px; }
.hint, .empty { color: var(--soft); font-size: 13.5px; }
h2 + .hint { margin: -4px 0 10px; }
.empty { margin: 10px 0; padding: 18px; text-align: center; border: 1px dashed var(--line); border-radius: 10px; }
.whole, time { white-space: nowrap; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }

.top { display: flex; flex-wrap: wrap; align-items: center; gap: 0 14px; min-height: 54px;
  padding: 0 max(20px, 50% - 520px); background: var(--card); border-bottom: 1px solid var(--line); }
.brand { display: flex; align-items: center; gap: 8px; margin-right: 14px; color: var(--ink); font-weight: 700; font-size: 17px; }
.brand img { width: 24px; }
.top nav { display: flex; flex: 1; gap: 20px; }
.top nav a { padding: 15px 0 13px; color: var(--soft); font-weight: 500; border-bottom: 2px solid transparent; text-decoration: none; }
.top nav a[aria-current="page"] { color: var(--ink); border-color: var(--accent); }
.corner { display: flex; align-items: center; gap: 10px; }
.jumps .buttons { margin-left: auto; }
.jumps { display: flex; align-items: center; flex-wrap: wrap; gap: 8px; margin-top: 14px; }
.jumps a[aria-current="true"] { color: var(--ink); border-color: var(--accent); }
.jumps a { padding: 3px 12px; font-size: 13.5px; background: var(--card); border: 1px solid var(--line); border-radius: 99px; }

.card { margin: 10px 0; padding: 14px 18px; background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
.card > header, .rows > li > header { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: center; gap: 8px; }
.card:target { border-color: var(--accent); }
.rows { list-style: none; }
.rows > li { padding: 12px 18px; }
.rows > li + li { border-top: 1px solid var(--line); }
.rows > li:target { background: color-mix(in srgb, var(--accent) 6%, transparent); }
.rows > li > header { flex-wrap: nowrap; align-items: start; }
.rows > li > header > :first-child { min-width: 0; }
.rows > li > p { margin: 3px 0; }
.asked { color: var(--soft); }
.pages { display: flex; justify-content: space-between; align-items: center; margin: 14px 0; }
section > h3 { margin-top: 20px; }
.flush { padding: 0; overflow-x: auto; }
.alone { max-width: 480px; margin: 10vh auto; padding: 28px; }
.alone > form, .alone > .buttons { margin-top: 16px; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(260px, 100%), 1fr)); gap: 10px; margin: 12px 0; }
.tiles > .card { margin: 0; }
.good { --tone: var(--good); }
.bad { --tone: var(--bad); }
.warn { --tone: var(--warn); --tint: #f5a524; }
.plain { --tone: var(--soft); }
.badge { display: inline-block; padding: 1px 9px; vertical-align: middle; font-size: 12.5px; font-weight: 600; line-height: 1.6;
  letter-spacing: 0; white-space: nowrap; color: var(--tone); background: color-mix(in srgb, var(--tint, var(--tone)) 15%, transparent); border-radius: 99px; }
.notice { margin: 12px 0; padding: 9px 14px; border-radius: 8px; background: color-mix(in srgb, var(--tint, var(--tone, var(--accent))) 10%, var(--card));
  border: 1px solid color-mix(in srgb, var(--tint, var(--tone, var(--accent))) 35%, var(--card)); }
.receipt { position: fixed; inset: auto 16px 8px; z-index: 2; width: fit-content; max-width: min(720px, 100% - 32px); margin-inline: auto;
  box-shadow: 0 6px 24px #0003; pointer-events: none; animation: leave 0.4s 12s forwards; }
@keyframes leave { to { opacity: 0; visibility: hidden; } }

button, .button { padding: 5px 13px; font: inherit; font-size: 13.5px; font-weight: 500; white-space: nowrap; color: var(--ink);
  background: var(--card); border: 1px solid var(--line); border-radius: 7px; cursor: pointer; }
button:hover, .button:hover { border-color: var(--soft); text-decoration: none; }
.primary { color: #fff; background: #4f46e5; border-color: #4f46e5; }
button.danger { color: var(--bad); }
.buttons { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; }
label { display: block; min-width: 0; font-size: 13px; color: var(--soft); }
input, select, textarea { display: block; width: 100%; min-width: 0; min-height: 36px; padding: 6px 10px; font: inherit; font-size: 15px;
  color: var(--ink); background: var(--card); border: 1px solid var(--line); border-radius: 7px; }
input[type="hidden"] { display: none; }
.composer { display: flex; gap: 6px; margin-top: 8px; }
form.search { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); gap: 10px; }
label.search { grid-column: span 2; }
form.search > .buttons { grid-column: 1 / -1; }
.ask { width: min(460px, 100% - 32px); padding: 20px; color: var(--ink); background: var(--card); border: 1px solid var(--line);
  border-radius: 12px; box-shadow: 0 12px 40px #0004; }
.ask::backdrop { background: #0005; }
.ask h3 { font-size: 17px; }
.ask .buttons { justify-content: end; margin-top: 16px; }
summary { padding: 4px 0; cursor: pointer; font-size: 14px; }
small summary { padding: 0; font-size: inherit; }
summary::marker { color: var(--soft); }

table { width: 100%; border-collapse: collapse; }
th { padding: 9px 18px; text-align: left; font-size: 12.5px; font-weight: 600; color: var(--soft); }
td { padding: 9px 18px; vertical-align: top; border-top: 1px solid var(--line); }
.checks td { min-width: 120px; }
.checks td:has(.problem) { width: 33%; }
.problem { margin-top: 3px; color: var(--ink); }
.steps { padding-left: 44px; }
.steps > li::marker { color: var(--soft); font-weight: 600; }
.steps summary { display: block; font-size: 15px; }
.sides { margin: 6px 0 10px; font-size: 14px; overflow-wrap: anywhere; border: 1px solid var(--line); border-radius: 8px; }
.part { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 0 20px; padding: 7px 14px; }
.part + .part { border-top: 1px solid var(--line); }
.part > small { grid-column: 1 / -1; }
.part > small::first-letter { text-transform: uppercase; }
.part p { margin: 2px 0; }
.part.same { color: var(--soft); }
.heads { font-size: 13px; background: var(--page); border-radius: 8px 8px 0 0; }
.blank::after { content: "Nothing"; color: var(--soft); font-style: italic; }
del, ins { padding: 1px 2px; border-radius: 3px; }
del { background: color-mix(in srgb, var(--bad) 16%, transparent); text-decoration-color: color-mix(in srgb, var(--bad) 55%, transparent); }
ins { background: color-mix(in srgb, var(--good) 20%, transparent); text-decoration: none; font-weight: 600; }
.lesson blockquote { margin: 8px 0; font-size: 16.5px; white-space: pre-line; }
.lesson > .buttons { margin-top: 8px; }
.facts { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 3px 16px; margin: 10px 0 6px; font-size: 14px; }
.facts dt { color: var(--soft); }
.facts dd { margin: 0; }
.diff { margin: 4px 0 10px; overflow: hidden; background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
.diff code { display: block; padding: 0 12px; white-space: pre-wrap; overflow-wrap: anywhere; }
.added { background: color-mix(in srgb, var(--good) 13%, transparent); }
.removed { background: color-mix(in srgb, var(--bad) 12%, transparent); }
.gap { color: var(--soft); background: var(--page); }

.waterfall > li, .trace summary { display: grid; grid-template-columns: minmax(0, 6fr) minmax(0, 5fr) 96px; gap: 16px; align-items: center; padding: 6px 0; }
.waterfall > li + li, .trace details + details { border-top: 1px solid var(--line); }
.waterfall > li { grid-template-columns: minmax(0, 2fr) minmax(0, 3fr) 110px; }
.notice > ul { margin: 0; }
.waterfall .number { font-weight: 600; }
.span { width: 100%; height: 22px; }
.trace .span { height: 12px; }
.chart { width: 100%; height: 158px; overflow: visible; }
.chart text { font-size: 11.5px; text-anchor: middle; fill: var(--soft); }
.chart .start { text-anchor: start; }
.chart .end { text-anchor: end; }
.chart .grid { stroke: var(--line); }
.chart .mark { stroke: var(--soft); stroke-dasharray: 2 3; }
.chart g line { stroke: var(--paint); stroke-width: 2; }
figcaption { font-weight: 600; font-size: 14px; }
.level, .script, .memory { fill: #8e97aa; }
.rise, .tool { --paint: #6366f1; fill: var(--paint); }
.fall, .model { --paint: #14a391; fill: var(--paint); }
.unknown { --paint: #eda23b; fill: var(--paint); }

@media (max-width: 640px) {
  main { padding: 18px 12px 48px; }
  h1 { font-size: 21px; }
  .top { padding: 6px 12px 0; }
  .top nav { order: 1; flex-basis: 100%; justify-content: space-between; gap: 8px; }
  .top nav a { padding: 7px 0 6px; font-size: 14px; }
  .brand { flex: 1; margin: 0; }
  .card:not(.flush, .steps), .rows > li { padding-inline: 12px; }
  .badge { white-space: normal; }
  .rows > li > header > .badge { flex: none; max-width: 45%; }
  .jumps .buttons { margin-left: 0; }
  input, select, textarea { font-size: 16px; }
  form.search { grid-template-columns: repeat(2, minmax(0, 1fr)); }
  .facts { grid-template-columns: minmax(0, 1fr); gap: 0; }
  .facts dd { margin-bottom: 6px; }
  thead, .heads, .part.same > .before { display: none; }
  table, tbody { display: block; }
  tr { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 4px 12px; padding: 10px 12px; }
  tr + tr { border-top: 1px solid var(--line); }
  td, .checks td, .checks td:has(.problem) { width: auto; min-width: 0; padding: 0; border: 0; }
  td:first-child { grid-column: 1 / -1; }
  tr:has(> :nth-child(2):last-child) { display: flex; justify-content: space-between; }
  td:not(:nth-child(2):last-child)::before { content: attr(data-label); display: block; font-size: 12px; font-weight: 600; color: var(--soft); }
  .part { grid-template-columns: minmax(0, 1fr); padding-inline: 10px; }
  .heads + .part { border: 0; }
  .part:not(.same) > div::before { content: "Before"; display: block; margin-top: 4px; font-size: 12px; font-weight: 600; }
  .part:not(.same) > .after::before { content: "After"; }
  .waterfall > li, .trace summary { grid-template-columns: minmax(0, 1fr) 90px; gap: 4px 10px; }
  .waterfall > li > div, .trace summary > div { grid-column: 1 / -1; }
}
`;
