// The tenant's switches.

import { h, uniqueId } from "../ui/dom.js";
import { sentence } from "./wording.js";

/** @import { Desk } from "./page.js" */

const SWITCHES = /** @type {const} */ ([
  {
    flag: "builtInAvatars",
    label: "Built-in textures",
    note: "Offer the Basics collection beside your own. Without it, players need a body of yours to choose a look.",
  },
  {
    flag: "anonymousSignUp",
    label: "Anonymous sign-up",
    note: "Let anyone make an account from the dressing room. Players who already have one keep it.",
  },
]);

/** @param {Desk} desk */
export async function settingsView({ api, notice }) {
  const tenant = await api.tenant();
  const rows = SWITCHES.map(({ flag, label, note }) => {
    const [id, noteId] = [uniqueId(), uniqueId()];
    const input = h("input", { id, "type": "checkbox", "role": "switch", "aria-describedby": noteId });
    input.checked = tenant[flag];
    input.onchange = async () => {
      try {
        tenant[flag] = (await api.setFlags({ [flag]: input.checked }))[flag];
        notice.say(`${label}: ${tenant[flag] ? "on" : "off"}.`);
      } catch (error) {
        notice.warn(sentence(error));
      }
      input.checked = tenant[flag];
    };
    return h("li", {},
      h("div", {}, h("label", { for: id }, label), h("p", { id: noteId, class: "muted" }, note)),
      input,
    );
  });
  return h("div", { class: "stack" },
    h("ul", { class: "switches panel" }, rows),
    h("p", { class: "muted" }, "Tenant id ", h("code", {}, tenant.id)),
  );
}
