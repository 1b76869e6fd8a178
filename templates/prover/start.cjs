// Lets `require` read TypeScript. Left alone, tsx would also search every package's JavaScript
// for imports and source maps, which takes longer than the checks themselves.
const loadJavaScript = require.extensions['.js']
require('tsx/cjs')
require.extensions['.js'] = loadJavaScript
process.setSourceMapsEnabled(false)
require('./main.ts')
