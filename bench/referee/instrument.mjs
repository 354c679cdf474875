// Puts a probe at the start of every function and branch of a script.
import { parse } from "acorn";
import { full } from "acorn-walk";
import MagicString from "magic-string";

/** @import { AnyNode } from "acorn" */

// Runs once per document or worker. New hits leave over one WebSocket, so that
// they never look like the app's own requests to an explorer that waits for those.
// Uncaught errors go the same way, after a "!". It must not listen for input:
// explorers would take the listener for the app's own.
const RUNTIME = `;(function(g){if(g.__rh||!g.location||!g.WebSocket)return;
var seen=g.__r=new Uint8Array(1<<22),queue=[],socket,later=g.queueMicrotask.bind(g),join=Array.prototype.join;
function flush(){if(socket.readyState===1&&queue.length){socket.send(join.call(queue));queue=[]}}
try{socket=new g.WebSocket("ws://HOST/__referee")}catch(e){socket={}}socket.onopen=flush;
function tell(item){if(queue.push(item)===1)later(flush)}
g.__rh=function(id){seen[id]=1;tell(id)};
function fault(thrown,place){try{tell("!"+encodeURIComponent(JSON.stringify([String(thrown),String(thrown&&thrown.stack)+place])))}catch(e){}}
g.addEventListener("error",function(e){if(e.lineno)fault(e.error||e.message,"\\n at "+e.filename+":"+e.lineno+":"+e.colno)});
g.addEventListener("unhandledrejection",function(e){fault(e.reason,"")});
if(g.document)g.addEventListener("pagehide",function(){if(queue.length)g.navigator.sendBeacon("http://HOST/__referee",join.call(queue))});
})(globalThis);`.replaceAll("\n", "");

/** @param {string} source */
function parseAny(source) {
  for (const sourceType of /** @type {const} */ (["script", "module"])) {
    try {
      return parse(source, { ecmaVersion: "latest", sourceType, allowReturnOutsideFunction: true });
    } catch {
      // Only parsing tells a script from a module.
    }
  }
}

/**
 * A directive such as "use strict" holds only while nothing comes before it.
 * @param {AnyNode[]} body
 * @param {number} start
 */
const afterDirectives = (body, start) => body.findLast((node) => "directive" in node && node.directive)?.end ?? start;

/**
 * Returns the source with probes numbered by `nextId`, or unchanged if it does not parse.
 * @param {string} source
 * @param {string} host
 * @param {() => number} nextId
 */
export function instrument(source, host, nextId) {
  const tree = parseAny(source);
  if (!tree) return source;
  const out = new MagicString(source);
  const probe = () => {
    const id = nextId();
    return `typeof __r<"u"&&(__r[${id}]||__rh(${id}))`;
  };
  /** @type {(node: AnyNode, open: string, close: string) => void} */
  const wrap = (node, open, close) => out.prependRight(node.start, open).appendLeft(node.end, close);
  /** @param {AnyNode} node */
  const statement = (node) =>
    node.type === "BlockStatement"
      ? out.appendLeft(afterDirectives(node.body, node.start + 1), `;${probe()};`)
      : wrap(node, `{${probe()};`, "}");
  /** @param {AnyNode} node */
  const expression = (node) => wrap(node, `(${probe()},`, ")");

  // Children come before their parents, so that wrappers nest properly.
  full(tree, (node) => {
    switch (node.type) {
      case "FunctionDeclaration":
      case "FunctionExpression":
      case "ArrowFunctionExpression":
        (node.expression ? expression : statement)(node.body);
        break;
      case "IfStatement":
        statement(node.consequent);
        if (node.alternate) statement(node.alternate);
        break;
      case "ConditionalExpression":
        expression(node.consequent);
        expression(node.alternate);
        break;
      case "SwitchStatement":
        for (const { consequent: [first] } of node.cases) if (first) out.prependRight(first.start, `${probe()};`);
    }
  });
  const top = source.startsWith("#!") ? source.indexOf("\n") + 1 : 0;
  out.appendLeft(afterDirectives(tree.body, top), RUNTIME.replaceAll("HOST", host));
  return out.toString();
}

/**
 * Instruments a page's inline scripts and drops the checks that would reject changed code.
 * @param {string} html
 * @param {(source: string) => string} script
 */
export function instrumentHtml(html, script) {
  return html
    .replace(/<meta[^>]+content-security-policy[^>]*>/gi, "")
    .replace(/(<(?:script|link)\b[^>]*?)\sintegrity=("[^"]*"|'[^']*')/gi, "$1")
    .replace(/(<script\b([^>]*)>)([\s\S]*?)(<\/script>)/gi, (whole, open, attributes, body, close) => {
      const type = /\btype\s*=\s*["']?([^"'\s>]+)/i.exec(attributes)?.[1] ?? "module";
      return body.trim() && /module|javascript/i.test(type) ? open + script(body) + close : whole;
    });
}
