// `server` is shared by all tests; `tenant` is new for each test that asks for one. Every test fails if
// one of its pages logs an error.

import { test as base, expect } from "@playwright/test";
import { Server } from "./server.js";
import { Tenant } from "./tenant.js";

export { expect };

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  server: [async ({}, use) => {
    const server = await Server.start();
    await use(server);
    await server.stop();
  }, { scope: "worker", timeout: 60_000 }],

  baseURL: ({ server }, use) => use(server.url),

  tenant: async ({ server, request }, use) => {
    const tenant = new Tenant(request, server.url, await server.createTenant());
    await tenant.ready();
    await use(tenant);
  },

  /** `allow(pattern)` excuses the errors that a test provokes. */
  consoleErrors: [async ({ context }, use) => {
    const logged = [];
    const allowed = [];
    const watch = (watched) => {
      watched.on("weberror", (failure) => logged.push(failure.error().stack));
      watched.on("console", (message) => {
        if (message.type() === "error") logged.push(`${message.text()} (${message.location().url})`);
      });
    };
    watch(context);
    await use({ watch, allow: (pattern) => allowed.push(pattern) });
    expect(logged.filter((text) => !allowed.some((pattern) => pattern.test(text)))).toEqual([]);
  }, { auto: true }],

  /** A page that shares no storage with `page`: another person's browser. */
  otherPage: async ({ browser, consoleErrors }, use) => {
    const context = await browser.newContext();
    consoleErrors.watch(context);
    await use(await context.newPage());
    await context.close();
  },
});
