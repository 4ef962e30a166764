// Unsent text, kept in this browser under a key that only the server's page supplies.
// Deleting the conversation, from any device, destroys the key and leaves nothing readable here.
const { draftKey, draftScope } = document.body.dataset;
const IV_BYTES = 12;
// The help page needs no PIN and has no conversation to delete, so its drafts end with the tab.
const storage = draftScope === "help" ? sessionStorage : localStorage;

const toHex = (bytes) => Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
const fromHex = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
const slot = (name) => `draft:${draftScope}:${name}`;

const key = draftKey && crypto.subtle?.importKey("raw", fromHex(draftKey), "AES-GCM", false, ["encrypt", "decrypt"]);
let writing = Promise.resolve();

async function write(name, text) {
  if (!text) return storage.removeItem(slot(name));
  const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
  const sealed = await crypto.subtle.encrypt({ name: "AES-GCM", iv }, await key, new TextEncoder().encode(text));
  storage.setItem(slot(name), toHex(iv) + toHex(sealed));
}

export function keepDraft(name, text) {
  if (key) writing = writing.then(() => write(name, text)).catch(console.warn);
}

export async function readDraft(name) {
  const kept = key && storage.getItem(slot(name));
  if (!kept) return "";
  const bytes = fromHex(kept);
  try {
    const cipher = { name: "AES-GCM", iv: bytes.slice(0, IV_BYTES) };
    return new TextDecoder().decode(await crypto.subtle.decrypt(cipher, await key, bytes.slice(IV_BYTES)));
  } catch {
    storage.removeItem(slot(name)); // its key is gone
    return "";
  }
}

export function forgetDrafts(scope) {
  for (const name of Object.keys(storage)) if (name.startsWith(`draft:${scope}:`)) storage.removeItem(name);
}
