import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'vite'

export default defineConfig({
  plugins: [vue()],
  base: './',
  // Pictures are imported from src/, so that they travel inside the shared file.
  publicDir: false,
  server: { host: '127.0.0.1' },
})
