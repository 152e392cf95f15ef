// One player's presence in a room, kept up across lost connections.

/** @import { Place, RoomError, RoomMessage, RoomUser } from "./shapes.js" */

/** @typedef {{ room: string, name: string, live?: boolean } & Partial<Omit<Place, "moving">>} Entrance */
/** @typedef {() => Promise<{ token: string | null, position?: number }>} Credentials */

/** The gateway passes moves on no more often than this. */
const MOVE_INTERVAL_MS = 50;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 15_000;

/**
 * Dispatches each of the gateway's messages as a `CustomEvent` of its type, after `users` has taken it in,
 * and `status` whenever that changes.
 */
export class Room extends EventTarget {
  /** @type {RoomUser | null} This player, from the first welcome on. */
  self = null;
  /** @type {Map<string, RoomUser>} The others, by id. */
  users = new Map();
  /** @type {"connecting" | "connected" | "reconnecting" | "closed"} */
  status = "connecting";
  /** @type {RoomError | null} Why the gateway last hung up, until the next welcome. */
  error = null;

  #url;
  #entrance;
  #credentials;
  /** @type {WebSocket | null} Any other socket is on its way out, and is not listened to. */
  #socket = null;
  /** @type {WebSocket | null} The socket that was last welcomed. */
  #joined = null;
  /** @type {Place | null} */
  #place = null;
  #sent = "";
  #failures = 0;
  #retryTimer = 0;
  #moveTimer = 0;

  /**
   * @param {string} url
   * @param {Entrance} entrance
   * @param {Credentials} credentials
   */
  constructor(url, entrance, credentials) {
    super();
    this.#url = url;
    this.#entrance = entrance;
    this.#credentials = credentials;
    this.reconnect();
  }

  /**
   * Says where the player is. Call it as often as you like: only changes are sent, 20 a second at most.
   * @param {Place} place
   */
  move({ x, y, direction, moving }) {
    this.#place = { x, y, direction, moving };
    if (this.self) Object.assign(this.self, this.#place);
    if (!this.#moveTimer) this.#sendMove();
  }

  /** Joins afresh, in the avatar last saved. The old socket stays until then, so nobody sees the player leave. */
  reconnect() {
    clearTimeout(this.#retryTimer);
    if (this.#socket !== this.#joined) this.#socket?.close();
    const socket = this.#socket = new WebSocket(this.#url);
    socket.onopen = () => this.#join(socket).catch(() => socket.close());
    socket.onmessage = ({ data }) => socket === this.#socket && this.#receive(JSON.parse(data));
    socket.onclose = () => socket === this.#socket && this.#lost();
    this.error = null;
    if (this.status === "closed") this.#become("connecting");
  }

  leave() {
    clearTimeout(this.#retryTimer);
    this.#hangUp();
    this.users.clear();
    this.#become("closed");
  }

  /** @param {WebSocket} socket */
  async #join(socket) {
    const credentials = await this.#credentials();
    const { room, name, live } = this.#entrance;
    const { x, y, direction } = this.#place ?? this.#entrance;
    socket.send(JSON.stringify({ type: "join", ...credentials, room, name, live, x, y, direction }));
  }

  /** @param {RoomMessage} message */
  #receive(message) {
    switch (message.type) {
      case "welcome":
        this.#welcome(message.self, message.users);
        break;
      case "joined":
        this.users.set(message.user.id, message.user);
        break;
      case "left":
        this.users.delete(message.id);
        break;
      case "moved":
        for (const moved of message.users) Object.assign(this.users.get(moved.id) ?? {}, moved);
        break;
      case "avatarChanged": {
        const user = message.id === this.self?.id ? this.self : this.users.get(message.id);
        if (user) user.avatar = message.avatar;
        break;
      }
      case "error":
        this.error = message;
        break;
    }
    this.dispatchEvent(new CustomEvent(message.type, { detail: message }));
  }

  /**
   * @param {RoomUser} self
   * @param {RoomUser[]} users
   */
  #welcome(self, users) {
    this.#joined?.close();
    this.#joined = this.#socket;
    this.self = { ...self, ...this.#place };
    this.users.clear();
    for (const user of users) this.users.set(user.id, user);
    this.#failures = 0;
    this.#sent = "";
    if (!this.#moveTimer) this.#sendMove();
    this.#become("connected");
  }

  #sendMove() {
    this.#moveTimer = 0;
    const message = JSON.stringify({ type: "move", ...this.#place });
    if (!this.#place || message === this.#sent || this.#joined?.readyState !== WebSocket.OPEN) return;
    this.#joined.send(message);
    this.#sent = message;
    this.#moveTimer = setTimeout(() => this.#sendMove(), MOVE_INTERVAL_MS);
  }

  #lost() {
    if (this.error?.retry === false) return this.leave();
    this.#hangUp();
    // At random, so that a restarted gateway does not get all its players back in the same instant.
    const longest = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
    this.#retryTimer = setTimeout(() => this.reconnect(), longest * (0.5 + Math.random() / 2));
    this.#become("reconnecting");
  }

  #hangUp() {
    this.#socket?.close();
    this.#joined?.close();
    this.#socket = this.#joined = null;
  }

  /** @param {Room["status"]} status */
  #become(status) {
    if (status === this.status) return;
    this.status = status;
    this.dispatchEvent(new CustomEvent("status", { detail: { status, error: this.error } }));
  }
}
