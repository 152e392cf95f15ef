// What each type of event says in the timeline.

import { differences, PART_NAMES } from "./wording.js";

/** @import { Choice } from "../client/shapes.js" */
/** @import { IconName } from "../ui/icons.js" */
/** @import { Entry } from "./api.js" */

/**
 * @typedef {object} Story
 * @property {string} title
 * @property {string[]} [notes]
 * @property {string} [texture] The id of one to picture.
 * @property {(Choice | null)[]} [choices] Avatars to picture, in order of time.
 * @property {IconName} [icon] Pictured if there is neither.
 */

const FLAG_NAMES = { builtInAvatars: "Built-in textures", anonymousSignUp: "Anonymous sign-up" };

/** @type {(verb: string) => (data: any) => Story} */
const aboutTexture = (verb) => ({ id, name, part, collection }) => ({
  title: `${verb} “${name}”`,
  notes: [`${PART_NAMES[part]} in ${collection}`],
  texture: id,
});

/** @type {Record<string, (data: any) => Story>} */
const STORIES = {
  TextureAdded: aboutTexture("Added"),
  TextureEdited: ({ id, from, to }) => ({ title: `Edited “${to.name}”`, notes: differences(from, to), texture: id }),
  TextureDeleted: aboutTexture("Deleted"),
  TextureRestored: aboutTexture("Restored"),
  TexturePurged: aboutTexture("Purged"),
  AccountCreated: ({ avatar }) => ({ title: "A player signed up", choices: [avatar] }),
  AvatarChanged: ({ from, to }) => ({ title: "A player changed their look", choices: [from, to] }),
  AccountClosed: () => ({ title: "A player closed their account", icon: "body" }),
  TenantCreated: ({ slug }) => ({ title: `Created the tenant “${slug}”`, icon: "pack" }),
  TenantHostsChanged: ({ to }) => ({ title: "Changed the host names", notes: [to.join(", ") || "None"], icon: "link" }),
  TenantFlagsChanged: ({ from, to }) => ({
    title: "Changed the settings",
    notes: differences(from, to, FLAG_NAMES),
    icon: "settings",
  }),
  SignInChanged: ({ from, to }) => ({ title: "Changed the sign-in", notes: differences(from, to), icon: "key" }),
  AdminKeyCreated: ({ name }) => ({ title: `Created the admin key “${name}”`, icon: "key" }),
  AdminKeyRevoked: ({ name }) => ({ title: `Revoked the admin key “${name}”`, icon: "key" }),
  BuiltInSheetPublished: ({ id, revision }) => ({ title: `Published ${id}, revision ${revision}`, icon: "outfit" }),
};

export const EVENT_TYPES = Object.keys(STORIES);

/**
 * @param {Entry} entry
 * @returns {Story}
 */
export function storyOf({ type, data }) {
  return STORIES[type]?.(data) ?? { title: typeName(type), notes: [JSON.stringify(data)] };
}

/**
 * "TextureAdded" as "Texture added".
 * @param {string} type
 */
export function typeName(type) {
  return type.replace(/(?<=.)[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`).replace(/(?<=Built|Sign) in/, "-in");
}

/** @param {Entry["actor"]} actor */
export function actorName({ kind, id, name }) {
  const names = { account: `Player ${id?.slice(-6)}`, command_line: "Command line", startup: "Start-up" };
  return name ?? /** @type {Record<string, string>} */ (names)[kind] ?? kind;
}
