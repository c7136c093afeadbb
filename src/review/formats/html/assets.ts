// The page's style and script. Neither holds anything of the user's.

export const STYLE = `
:root { color-scheme: light dark; --page: #fff; --panel: #f6f7f9; --rule: #d9dde3; --text: #1c2128; --soft: #59636e;
  --link: #0b5fce; --error: #c62828; --warning: #935f00; --good: #1a7f37; --keyword: #7b35c4; --lit: #fff2b8;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace; }
@media (prefers-color-scheme: dark) { :root { --page: #12161c; --panel: #1a2028; --rule: #363e49; --text: #e3e8ef;
  --soft: #9aa5b1; --link: #6cb0ff; --error: #ff8077; --warning: #e3b341; --good: #5fd075; --keyword: #d2a8ff; --lit: #4d4218; } }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; display: flex; background: var(--page); color: var(--text); font: 14px/1.45 system-ui, sans-serif; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
ul { list-style: none; margin: 0; padding: 0; }
nav { flex: 0 0 270px; min-width: 0; height: 100vh; position: sticky; top: 0; display: flex; flex-direction: column;
  padding: 16px 12px 0; background: var(--panel); border-right: 1px solid var(--rule); }
h1 { font-size: 16px; margin: 0 8px 12px; }
nav a { color: inherit; }
input { font: inherit; padding: 7px 9px; border: 1px solid var(--rule); border-radius: 6px; background: var(--page); }
#count { margin: 6px 8px; color: var(--soft); font-size: 12px; }
#jobs { overflow-y: auto; margin-top: 6px; padding: 6px 0; border-top: 1px solid var(--rule); }
#jobs a, #home { display: flex; gap: 6px; align-items: center; padding: 4px 8px; border-radius: 6px; }
#jobs span { flex: 1; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
nav [aria-current] { background: var(--rule); font-weight: 600; }
main { flex: 1; min-width: 0; }
section { display: none; padding: 16px 28px 40px; overflow-wrap: anywhere; }
section:target, #overview { display: block; }
section:target ~ #overview { display: none; }
h2 { font-size: 20px; margin: 0 0 12px; }
h3 { font-size: 14px; margin: 20px 0 8px; }
.place, small { color: var(--soft); font: 12px var(--mono); }
.badge { padding: 0 7px; border-radius: 9px; font-size: 12px; color: var(--page); background: var(--tone, var(--link)); }
.error, .broken, .removed { --tone: var(--error); }
.warning { --tone: var(--warning); }
.added { --tone: var(--good); }
.info, .clean, .changed { --tone: var(--link); }
.finding { margin-bottom: 10px; padding: 6px 12px; border: 1px solid var(--rule); border-left: 3px solid var(--tone); border-radius: 6px; }
.finding p { margin: 3px 0; }
.finding pre { margin: 6px 0; padding: 4px 8px; white-space: pre-wrap; }
.fix, th, summary { color: var(--soft); }
table { border-collapse: collapse; }
th, td { padding: 2px 18px 2px 0; text-align: left; vertical-align: baseline; }
th { font-weight: 400; white-space: nowrap; }
.name { font: 12.5px var(--mono); }
.notable th { color: var(--warning); font-weight: 600; }
.links a { margin-right: 8px; }
pre { margin: 0; padding: 12px; overflow: auto; background: var(--panel); border-radius: 6px; font: 12px/1.5 var(--mono); }
pre i { font-style: normal; }
.keyword { color: var(--keyword); }
.string { color: var(--good); }
.number, .variable { color: var(--warning); }
.function { color: var(--link); }
.comment { color: var(--soft); }
.line { display: block; }
.plus { background: #2ea04326; }
.minus { background: #f8514926; }
.pair { display: flex; flex-wrap: wrap; gap: 0 20px; }
.pair > div { max-width: 100%; }
.script { flex: 1 1 440px; min-width: 0; }
.graph { overflow: auto; }
#overview .graph { max-height: 85vh; border: 1px solid var(--rule); border-radius: 6px; padding: 10px; }
svg { display: block; font: 12px var(--mono); }
svg text { fill: var(--text); }
svg path { fill: none; stroke: var(--soft); opacity: .5; }
.head rect { fill: var(--panel); stroke: var(--rule); }
.pair .head text { font-weight: 700; }
.written .head rect { stroke: var(--good); }
.box.job rect { fill: var(--page); stroke: var(--tone); stroke-width: 1.5; }
.cell rect { fill: transparent; }
svg g.found > rect, svg g.lit > rect { fill: var(--lit) !important; }
.tracing path { opacity: .1; }
svg path.lit { opacity: 1; stroke: var(--link); stroke-width: 2; }
@media (max-width: 760px) { body { display: block; } nav { position: static; height: auto; max-height: 45vh; } section { padding: 16px; } }
`;

export const SCRIPT = `
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const search = document.getElementById("search");
const jobs = all("#jobs a").map((link) => ({ link, section: document.querySelector(link.hash) }));
const findings = all("#overview .finding");
const boxes = all("[data-name]");

// A job is not found by the names of its neighbours.
const textOf = (job) => (job.text ??= all("h2, .findings, tbody, .hql", job.section).map((part) => part.textContent).join(" ").toLowerCase());

function filter() {
  const words = search.value.toLowerCase().split(/\\s+/).filter(Boolean);
  const matches = (text) => words.every((word) => text.includes(word));
  const shown = jobs.filter((job) => !(job.link.parentNode.hidden = words.length > 0 && !matches(textOf(job))));
  for (const finding of findings) finding.hidden = !matches(finding.textContent.toLowerCase());
  for (const box of boxes) box.classList.toggle("found", words.length > 0 && matches(box.dataset.name.toLowerCase()));
  document.getElementById("count").textContent = (words.length > 0 ? shown.length + " of " : "") + jobs.length + (jobs.length === 1 ? " job" : " jobs");
  const first = document.querySelector("#overview .found");
  const frame = first?.closest(".graph");
  if (frame?.offsetParent) {
    const [box, view] = [first.getBoundingClientRect(), frame.getBoundingClientRect()];
    frame.scrollBy(box.x - view.x - view.width / 2, box.y - view.y - view.height / 3);
  }
  return shown;
}

function markCurrent() {
  const current = jobs.find(({ link }) => link.hash === location.hash)?.link ?? document.getElementById("home");
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  current.setAttribute("aria-current", "page");
  current.scrollIntoView({ block: "nearest" });
}

// Lights what the box or column under the pointer comes from and goes to.
function trace(svg, id) {
  for (const lit of all(".lit", svg)) lit.classList.remove("lit");
  svg.classList.toggle("tracing", id !== undefined);
  const paths = all("path", svg);
  for (const [near, far] of id === undefined ? [] : [["from", "to"], ["to", "from"]]) {
    const leaving = new Map();
    for (const path of paths) leaving.get(path.dataset[near])?.push(path) ?? leaving.set(path.dataset[near], [path]);
    const reached = new Set([id]);
    for (const at of reached) {
      for (const path of leaving.get(at) ?? []) {
        path.classList.add("lit");
        reached.add(path.dataset[far]);
      }
    }
    for (const box of all("[data-id]", svg)) if (reached.has(box.dataset.id)) box.classList.add("lit");
  }
}

for (const svg of all("svg")) {
  svg.addEventListener("pointerover", (event) => trace(svg, event.target.closest("[data-id]")?.dataset.id));
  svg.addEventListener("pointerleave", () => trace(svg, undefined));
}
search.addEventListener("input", filter);
search.addEventListener("keydown", (event) => event.key === "Enter" && filter()[0]?.link.click());
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.select();
  search.focus();
});
addEventListener("hashchange", markCurrent);
filter();
markCurrent();
`;
