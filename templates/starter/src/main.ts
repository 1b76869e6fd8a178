import { createApp } from 'vue'
import { name } from '../game.json'
import { game } from './rules'
import App from './shell/App.vue'
import GameTable from './ui/GameTable.vue'
import './ui/kit/theme.css'

document.title = name
createApp(App, {
  name,
  game,
  table: GameTable,
  rulesVersion: document.querySelector<HTMLMetaElement>('meta[name=rules-version]')?.content,
  playtest: import.meta.env.DEV,
}).mount('#app')
