/* global clients */
addEventListener("install", (event) => event.waitUntil(new Promise((resolve) => setTimeout(resolve, 400))));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => {
  const isOwn = event.request.url.endsWith("/from-the-worker");
  event.respondWith(isOwn ? new Response("Synced") : fetch(event.request));
});
