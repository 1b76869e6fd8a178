// In a playtest, saves and records also go to the game's folder: see vite.playtest.ts.
// A shared file has no server, and there these do nothing.

export function savesInProject(): unknown[] {
  return JSON.parse(document.querySelector('#saves-in-project')?.textContent ?? '[]')
}

export function keepInProject(kind: 'save' | 'record', name: string, content: unknown): void {
  import.meta.hot?.send(`playtest:${kind}`, { name, content })
}
