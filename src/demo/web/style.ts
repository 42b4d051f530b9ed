export const CHAT_STYLE = `
/* Going to a message scrolls the chat, and leaves the page where it is. */
html:has(.stage) { scroll-padding-top: 100dvh; }
main:has(.stage) { max-width: 1280px; padding-top: 14px; padding-bottom: 14px; }
body:has(.stage) .top { padding-inline: max(20px, 50% - 620px); }
.stage { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: 20px; align-items: start; }
.stage section:first-child h2 { margin-top: 4px; }
.stage h2 { margin-top: 20px; }
.stage > aside { position: relative; height: calc(100dvh - 84px); padding-right: 4px; overflow-y: auto; }
.stage .checks { font-size: 13.5px; }
.stage .checks :is(th, td) { min-width: 0; padding-inline: 10px; }
.chat { position: relative; display: flex; flex-direction: column; height: calc(100dvh - 84px); margin: 0; padding: 0; }
.chat > header { flex-wrap: nowrap; padding: 10px 14px; border-bottom: 1px solid var(--line); }
.chat > footer:has(*) { padding: 10px 14px; border-top: 1px solid var(--line); }
button[aria-pressed="true"] { color: var(--accent); border-color: var(--accent); }
.sheet { position: relative; flex: 1; padding: 4px 18px 14px; overflow-y: auto; }
.sheet .buttons { margin: 8px 0; }
.latest { display: flex; flex-direction: column-reverse; }
.latest > div { margin-bottom: auto; }
.thread + .thread { margin-top: 14px; border-top: 1px solid var(--line); }
.post { display: grid; grid-template-columns: 32px minmax(0, 1fr); gap: 10px; margin-top: 12px; font-size: 14.5px; }
.post + .post, .thread > form { margin-left: 42px; }
.face { height: 32px; line-height: 32px; text-align: center; font-weight: 700; color: #fff; background: #0f7f72; border-radius: 8px; }
.face.bot { background: #4f46e5; }
.aside { margin: 10px 0; padding: 7px 12px; font-size: 14px; background: var(--page); border: 1px dashed var(--soft); border-radius: 8px; }
.block { margin-bottom: 6px; }
.said { white-space: pre-wrap; overflow-wrap: anywhere; }
.note { margin-bottom: 8px; font-size: 13px; }
.switch { display: flex; font-size: 13.5px; white-space: nowrap; border: 1px solid var(--line); border-radius: 7px; }
.switch a { padding: 5px 10px; color: var(--soft); border-radius: 6px; text-decoration: none; }
.switch a[aria-current="true"] { color: #fff; background: #4f46e5; }
.halves { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 0 32px; margin-bottom: 16px; }
.halves h2 { margin-top: 20px; }
.things { display: grid; gap: 6px; }
.things button { width: 100%; padding-block: 7px; font-weight: 400; font-size: 14px; text-align: left; white-space: normal; }
/* The second half of a double click must not land on the button of the next step. */
@keyframes settle { from, to { pointer-events: none; } }
.chat .suggestion { animation: settle 0.5s; }
.suggestion { width: 100%; padding: 8px 12px; text-align: left; white-space: normal; color: var(--accent); border-color: var(--accent);
  background: color-mix(in srgb, var(--accent) 7%, var(--card)); }
.fields { display: grid; grid-template-columns: repeat(auto-fill, minmax(180px, 1fr)); gap: 10px; font-size: 14px; }
.fields > .block, .fields > .wide { grid-column: 1 / -1; }
.wrong { color: var(--bad); }
@media (max-width: 900px) {
  .stage, .halves { grid-template-columns: minmax(0, 1fr); }
  .stage > aside { height: auto; }
}
@media (max-width: 640px) {
  body:has(.stage) .top { padding-inline: 12px; }
  main:has(.stage) { padding: 6px 6px 24px; }
  .top, .corner { column-gap: 6px; }
  .corner > button, .switch a, .chat > header button { padding-inline: 7px; font-size: 13px; }
  .card.chat { height: calc(100dvh - 88px); padding: 0; }
  .chat > header, .chat > footer:has(*) { padding: 6px 8px; }
  .sheet { padding-inline: 10px; }
  .post { grid-template-columns: 24px minmax(0, 1fr); gap: 8px; }
  .face { height: 24px; line-height: 24px; font-size: 13px; }
  .post + .post, .thread > form { margin-left: 0; }
  .chat .suggestion small { overflow: hidden; max-height: 3em; }
}
`;
