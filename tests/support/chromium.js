const {execSync} = require('node:child_process');
const {chromium} = require('playwright-core');

/** The distribution's build, under either of its names. */
function launchChromium() {
  const found = execSync('command -v chromium || command -v chromium-browser');
  return chromium.launch({executablePath: found.toString().trim()});
}

module.exports = {launchChromium};
