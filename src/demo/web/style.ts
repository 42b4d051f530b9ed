export const CHAT_STYLE = `
main:has(.stage) { max-width: 1280px; padding-top: 14px; padding-bottom: 14px; }
body:has(.stage) .top { padding-inline: max(20px, 50% - 620px); }
.stage { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: 20px; align-items: start; }
.stage section:first-child h2 { margin-top: 4px; }
.stage h2 { margin-top: 20px; }
.chat { position: sticky; top: 14px; display: flex; flex-direction: column; height: calc(100dvh - 84px); margin: 0; padding: 0; }
.chat > header { padding: 10px 14px; border-bottom: 1px solid var(--line); }
.chat > header .buttons { align-items: center; }
.chat > footer:has(*) { padding: 10px 14px; border-top: 1px solid var(--line); }
button[aria-pressed="true"] { color: var(--accent); border-color: var(--accent); }
.sheet { flex: 1; padding: 4px 18px 14px; overflow-y: auto; }
.sheet .buttons { margin: 8px 0; }
.latest { display: flex; flex-direction: column-reverse; }
.thread + .thread { margin-top: 14px; border-top: 1px solid var(--line); }
.post { display: grid; grid-template-columns: 32px minmax(0, 1fr); gap: 10px; margin-top: 12px; font-size: 14.5px; }
.post + .post, .thread > form { margin-left: 42px; }
.face { height: 32px; line-height: 32px; text-align: center; font-weight: 700; color: #fff; background: #0f7f72; border-radius: 8px; }
.face.bot { background: #4f46e5; }
.block { margin-bottom: 6px; }
.said { white-space: pre-wrap; }
.note { margin-bottom: 8px; font-size: 13px; }
input { width: 100%; padding: 6px 10px; font: inherit; color: inherit; background: var(--card); border: 1px solid var(--line); border-radius: 7px; }
.composer { display: flex; gap: 6px; margin-top: 8px; }
.suggestion { width: 100%; padding: 8px 12px; text-align: left; white-space: normal; color: var(--accent); border-color: var(--accent);
  background: color-mix(in srgb, var(--accent) 7%, var(--card)); }
.fields { display: grid; grid-template-columns: repeat(auto-fill, minmax(180px, 1fr)); gap: 10px; font-size: 14px; }
.fields > .block, .fields > .wide { grid-column: 1 / -1; }
.wrong { color: var(--bad); }
@media (max-width: 900px) {
  .stage { grid-template-columns: minmax(0, 1fr); }
  .chat { position: static; }
}
`;
