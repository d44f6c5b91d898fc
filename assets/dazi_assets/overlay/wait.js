// OBS often starts before Dazi, and never reloads a page that failed. This service worker
// answers in Dazi's place with an empty page that tries again.
const EMPTY = '<!doctype html><meta http-equiv="refresh" content="2">';

self.addEventListener("fetch", (event) => {
  if (event.request.mode !== "navigate") return;
  const wait = () => new Response(EMPTY, { headers: { "Content-Type": "text/html" } });
  event.respondWith(fetch(event.request).catch(wait));
});
