// The page at /admin: signing in, and a tab for each job.

import { Remembered } from "../client/remembered.js";
import { button, emptyState, field, Notice } from "../ui/controls.js";
import { fill, find, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { Tabs } from "../ui/tabs.js";
import { AdminApi } from "./api.js";
import { auditView } from "./audit.js";
import { historyView } from "./history.js";
import { settingsView } from "./settings.js";
import { texturesView } from "./textures.js";
import { Uploader } from "./uploader.js";
import { sentence } from "./wording.js";

/** @typedef {{ api: AdminApi, notice: Notice, uploader: Uploader }} Desk What every view works with. */

const VIEWS = { textures: texturesView, audit: auditView, history: historyView, settings: settingsView };
const REFUSED = "That key was refused. It may be mistyped, revoked or another tenant’s.";

const main = find("main");
const savedKey = new Remembered("admin-key", "sessionStorage");

function showSignIn(problem = "") {
  savedKey.value = null;
  const input = h("input", { type: "password", required: true, autocomplete: "current-password" });
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    signIn(input.value.trim());
  };
  fill(main, h("form", { class: "sign-in panel", onsubmit },
    icon("key"),
    h("h1", {}, "Admin console"),
    // A password manager files the key under this name.
    h("input", { autocomplete: "username", value: `admin at ${location.host}`, hidden: true }),
    field("Admin key", input),
    problem && h("p", { class: "problem", role: "alert" }, problem),
    h("button", { class: "button primary" }, "Sign in"),
    h("p", { class: "muted" }, "This tab keeps the key until you close it. To make a key, run this on the server:"),
    h("code", {}, "wardrobe admin-key create --tenant default --name me"),
  ));
  input.focus();
}

/** @param {string} key */
async function signIn(key) {
  // Anything else cannot be put in a header.
  if (!/^[!-~]+$/.test(key)) return showSignIn(REFUSED);
  const api = new AdminApi(key, () => showSignIn(REFUSED));
  try {
    const tenant = await api.tenant();
    savedKey.value = key;
    showConsole(api, tenant.slug);
  } catch (error) {
    showSignIn(/** @type {{ status?: number }} */ (error).status === 401 ? REFUSED : sentence(error));
  }
}

/**
 * @param {AdminApi} api
 * @param {string} slug
 */
function showConsole(api, slug) {
  const notice = new Notice();
  // The uploader outlives its tab, so that a look at the audit log does not lose a queue of files.
  const desk = { api, notice, uploader: new Uploader(api, notice) };
  const tabs = new Tabs("Console", [
    { id: "textures", label: "Textures", icon: "outfit" },
    { id: "audit", label: "Audit", icon: "list" },
    { id: "history", label: "History", icon: "history" },
    { id: "settings", label: "Settings", icon: "settings" },
  ], open);

  /** @param {keyof typeof VIEWS} id */
  async function open(id) {
    history.replaceState(null, "", `#${id}`);
    notice.clear();
    const loading = h("p", { class: "empty" }, "Loading…");
    fill(tabs.panel, loading);
    // If another tab was opened meanwhile, `loading` has left the page and takes the view with it.
    loading.replaceWith(await VIEWS[id](desk).catch((error) => {
      return emptyState("none", sentence(error), button("Try again", () => open(id)));
    }));
  }

  fill(main,
    h("div", { class: "page-head" },
      h("h1", {}, "Admin console ", h("span", { class: "badge", title: "Tenant" }, slug)),
      button("Sign out", () => showSignIn(), { kind: "quiet" }),
    ),
    h("div", { class: "console" }, tabs.list, tabs.panel),
    notice.element,
  );
  const wanted = location.hash.slice(1);
  tabs.select(Object.hasOwn(VIEWS, wanted) ? /** @type {keyof typeof VIEWS} */ (wanted) : "textures");
}

if (savedKey.value) await signIn(savedKey.value);
else showSignIn();
