import { createHash } from 'node:crypto'
import { readFileSync, readdirSync, statSync } from 'node:fs'
import { join, sep } from 'node:path'
import vue from '@vitejs/plugin-vue'
import { defineConfig, type Plugin } from 'vite'

const NOT_RULES = /(^|\/)\.|examples|\.test\./

/** Changes whenever a file of the rules does, and is the same on every computer. */
export function rulesVersion(gameFolder: string): string {
  const folder = join(gameFolder, 'src', 'rules')
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => name.replaceAll(sep, '/'))
    .filter((name) => !NOT_RULES.test(name) && statSync(join(folder, name)).isFile())
  const hash = createHash('sha256')
  for (const name of names.sort()) {
    hash.update(name).update(readFileSync(join(folder, name), 'utf8').replaceAll('\r\n', '\n'))
  }
  return hash.digest('hex').slice(0, 12)
}

/** Writes that version into the page, so that a saved game can tell when the rules have changed. */
function stampRulesVersion(): Plugin {
  let root = ''
  return {
    name: 'rules-version',
    configResolved: (config) => void (root = config.root),
    transformIndexHtml() {
      const attrs = { name: 'rules-version', content: rulesVersion(root) }
      return [{ tag: 'meta', attrs, injectTo: 'head' }]
    },
  }
}

export default defineConfig({
  plugins: [vue(), stampRulesVersion()],
  base: './',
  // Pictures are imported from src/, so that they travel inside the shared file.
  publicDir: false,
  server: { host: '127.0.0.1' },
})
