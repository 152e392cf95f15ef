// Defines <wardrobe-dressing-room>, for any site to import. The element's attributes, properties, events
// and CSS variables are a public interface and only ever grow.

import { DressingRoom } from "./dressing-room/element.js";

export { DressingRoom };

if (!customElements.get("wardrobe-dressing-room")) customElements.define("wardrobe-dressing-room", DressingRoom);
