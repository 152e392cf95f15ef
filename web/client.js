// Wardrobe's client, for any site to import. What this file exports is a public interface and only ever
// grows; the modules behind it may change with any release.

export { Wardrobe } from "./client/wardrobe.js";
export { WardrobeError } from "./client/http.js";

/** @typedef {import("./client/figure.js").Figure} Figure */
/** @typedef {import("./client/room.js").Room} Room */
/** @typedef {import("./client/shapes.js").Avatar} Avatar */
/** @typedef {import("./client/shapes.js").Catalogue} Catalogue */
/** @typedef {import("./client/shapes.js").Choice} Choice */
/** @typedef {import("./client/shapes.js").RoomUser} RoomUser */
