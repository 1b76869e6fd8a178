// Lets `require` read TypeScript: tsx's hooks for `import` load a game three times as slowly.
// Left alone, tsx would also search every package's JavaScript for imports and source maps.
const loadJavaScript = require.extensions['.js']
require('tsx/cjs')
require.extensions['.js'] = loadJavaScript
process.setSourceMapsEnabled(false)
