// Turns the plain query form into YASGUI's editor and result viewer.

const form = document.getElementById("query");
const field = form.elements.query;
const results = document.getElementById("results");
const { Yasqe, Yasr } = Yasgui;

const declared = document.getElementById("prefixes").textContent.matchAll(/PREFIX (\w+): <(.*)>/g);
const prefixes = Object.fromEntries([...declared].map(([, prefix, iri]) => [prefix, iri]));

// Its other completers ask prefix.cc and LOV, and this page loads nothing from other sites.
Yasqe.defaults.autocompleters = ["variables"];
const host = document.createElement("div");
field.before(host);
field.hidden = true;
const editor = new Yasqe(host, {
  value: field.value,
  persistenceId: null,
  createShareableLink: null,
  consumeShareLink: null,
  showQueryButton: false,
  resizeable: false,
  editorHeight: "22rem",
  requestConfig: { endpoint: form.action, method: "POST" },
  // Tab leaves the editor, or a keyboard user could not.
  extraKeys: { ...Yasqe.defaults.extraKeys, Tab: false, "Shift-Tab": false },
});
editor.getInputField().setAttribute("aria-label", "SPARQL query");
editor.getScrollerElement().tabIndex = 0;
for (const bar of host.querySelectorAll(".CodeMirror-vscrollbar, .CodeMirror-hscrollbar")) bar.tabIndex = 0;

// The endpoint knows its prefixes undeclared, but the editor marks them as errors.
editor.on("blur", declarePrefixes);
function declarePrefixes() {
  const known = editor.getPrefixesFromQuery();
  const used = Object.entries(prefixes).filter(([prefix]) => new RegExp(`[^\\w]${prefix}:`).test(editor.getValue()));
  editor.addPrefixes(Object.fromEntries(used.filter(([prefix]) => !(prefix in known))));
}
declarePrefixes();

// The service's remarks on an answer, such as a mistyped term, come in a header.
const remarks = document.createElement("div");
results.before(remarks);
function showRemarks(response) {
  const sentences = JSON.parse(response.headers?.get("Omkg-Remarks") ?? "[]");
  const shown = (textContent) => Object.assign(document.createElement("p"), { className: "remark", role: "status", textContent });
  remarks.replaceChildren(...sentences.map(shown));
}

let viewer;
editor.on("queryResponse", (_, response, duration) => {
  if (!viewer) {
    results.replaceChildren();
    viewer = new Yasr(results, { persistenceId: null, prefixes });
    viewer.plugins.table.persistentConfig.compact = true;
    viewer.on("drawn", () => results.querySelector(".tableSizer")?.setAttribute("aria-label", "Rows on a page"));
    results.querySelector(".yasr_results").tabIndex = 0;
  }
  showRemarks(response);
  viewer.setResponse(response, duration);
  history.replaceState(null, "", `?${new URLSearchParams({ query: editor.getValue() })}`);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  // The viewer shows a failure.
  editor.query().catch(() => {});
});
