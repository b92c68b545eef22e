// A game's policy service.

const {once} = require('node:events');
const http = require('node:http');

const questionIn = async request => JSON.parse(Buffer.concat(await request.toArray()));

/**
 * Runs `body` with the flag that names a service. `answer` gets each question with its request and
 * response, and gives the JSON, or nothing if it sees to the response itself.
 */
async function withPolicyService(answer, body) {
  const service = http.createServer(async (request, response) => {
    const given = answer(await questionIn(request), request, response);
    if (given) response.end(JSON.stringify(given));
  });
  await once(service.listen(0, '127.0.0.1'), 'listening');
  try {
    await body(`--policy-url=http://127.0.0.1:${service.address().port}/ask?key=k`);
  } finally {
    service.close().closeAllConnections();
  }
}

module.exports = {questionIn, withPolicyService};
