// Checks the server's answers against its OpenAPI file, in which no field may be left out.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const Ajv = require('ajv/dist/2020');
const yaml = require('yaml');

const text = fs.readFileSync(path.join(__dirname, '../../server/openapi.yaml'), 'utf8');
const description = yaml.parse(text);

const resolved = node =>
  node.$ref
    ?.split('/')
    .slice(1)
    .reduce((at, key) => at[key], description) ?? node;

/** A copy that refuses unknown fields. A part of an `allOf` leaves that to the whole. */
function closed(given, isPart = false) {
  const schema = {...resolved(given)};
  const each = (parts, arePart) => parts?.map(part => closed(part, arePart));
  const isObject = schema.properties || schema.allOf;
  const fields = Object.entries(schema.properties ?? {});
  return {
    ...schema,
    allOf: each(schema.allOf, true),
    oneOf: each(schema.oneOf, isPart),
    anyOf: each(schema.anyOf, isPart),
    items: schema.items && closed(schema.items),
    properties: Object.fromEntries(fields.map(([name, field]) => [name, closed(field)])),
    unevaluatedProperties: isObject && !isPart ? false : undefined,
  };
}

const ajv = new Ajv({strict: false, formats: {'date-time': /^\d{4}-\d\d-\d\dT[\d:.]+Z$/}});
const validators = new Map();

function check(schema, value) {
  if (!validators.has(schema)) validators.set(schema, ajv.compile(closed(schema)));
  const fits = validators.get(schema);
  if (!fits(value)) assert.fail(`${JSON.stringify(value)}: ${JSON.stringify(fits.errors)}`);
  return value;
}

const checkSchema = (name, value) => check(description.components.schemas[name], value);

function operationOf(method, target) {
  const route = Object.keys(description.paths).find(pattern =>
    new RegExp(`^${pattern.replace(/{\w+}/g, '[^/?]+')}(\\?|$)`).test(target),
  );
  return description.paths[route]?.[method.toLowerCase()];
}

/** A request that succeeds must be described too, unless its body was sent as raw text. */
function checkExchange(method, target, sent, {status, headers, body}) {
  const operation = operationOf(method, target);
  if (method === 'OPTIONS' && status === 204) return;
  if (status >= 400) {
    const {content} = description.components.responses.Problem;
    return check(content[headers['content-type']].schema, body);
  }
  const response = operation?.responses[status];
  assert.ok(response, `${status} from ${method} ${target} is not described`);
  const {content} = resolved(response);
  if (!content) return assert.equal(body, '');
  check(content[headers['content-type'].split(';')[0]].schema, body);
  if (sent?.constructor === Object && !target.startsWith('/v1/admin/apply')) {
    const {schema} = resolved(operation.requestBody).content['application/json'];
    check(schema, JSON.parse(JSON.stringify(sent)));
  }
}

module.exports = {checkExchange, checkSchema, description, text};
