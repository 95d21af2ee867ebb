// The recipe in docs/deploying.md, under a real nginx.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import https from "node:https";
import path from "node:path";
import test from "node:test";
import WebSocket from "ws";
import { connect } from "../../clients/js/src/index.js";
import {
  freePort, makeCertificate, ROOT, run, runBeside, SBCTL, scratchFolder, startGuardedServer, token, until,
} from "./harness.js";

const RECIPE = /```nginx\n(.*?)```/s.exec(fs.readFileSync(path.join(ROOT, "docs/deploying.md"), "utf8"))[1];

/** The site is game.example to the proxy and the server, though it is reached on loopback. */
async function startSite(t, recipe, flagsFor = () => []) {
  const [folder, port] = [scratchFolder(t), await freePort()];
  const { cert, key, ca } = await makeCertificate(t, undefined, "DNS:localhost,DNS:game.example");
  const origin = `https://game.example:${port}`;
  const server = await startGuardedServer(t, flagsFor(origin));
  const spools = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${folder};`);
  fs.writeFileSync(path.join(folder, "nginx.conf"), `daemon off; master_process off; pid ${folder}/pid; events {}
    http { access_log off; ${spools.join(" ")} server {
      listen 127.0.0.1:${port} ssl; ssl_certificate ${cert}; ssl_certificate_key ${key};
      ${recipe.replace("127.0.0.1:7878", server.address)} } }`);
  const nginx = runBeside(t, "nginx", ["-e", "stderr", "-c", path.join(folder, "nginx.conf")]);
  await until(() => fs.existsSync(path.join(folder, "pid")) || (nginx.status !== undefined && assert.fail(nginx.stderr)));
  const page = { Host: `game.example:${port}`, Origin: origin };
  const request = async (target, { headers, body, method } = {}) => {
    const sent = https.request({ host: "127.0.0.1", port, path: target, method, ca, agent: false, headers: { ...page, ...headers } });
    const [response] = await once(sent.end(body), "response");
    return { status: response.statusCode, text: Buffer.concat(await response.toArray()).toString() };
  };
  return { server, port, cert, ca, page, request };
}

for (const prefix of ["/rail/", "/"]) {
  test(`the page, sbctl, the library and /rpc work through nginx at ${prefix}`, async (t) => {
    const site = await startSite(t, RECIPE.replace("/rail/", prefix));
    const script = /<script type="module" src="(.*?)"/.exec((await site.request(prefix)).text)[1];
    assert.equal((await site.request(new URL(script, `https://game.example${prefix}`).pathname)).status, 200);

    const headers = { "Content-Type": "application/json", Authorization: `Bearer ${token()}` };
    const posted = await site.request(`${prefix}rpc`, { method: "POST", headers, body: '{"id":1,"method":"get_hash"}' });
    const { hash } = JSON.parse(posted.text).result;

    const url = `wss://localhost:${site.port}${prefix}`;
    const called = await run(SBCTL, ["call", "--connect", url, "--ca-file", site.cert, "--token", token(), "get_hash"]);
    assert.ok(called.stdout.includes(hash), called.stderr);

    const openSocket = (address) => new WebSocket(address, { ca: site.ca, headers: site.page, family: 4 });
    const client = await connect(url, { token: token(), openSocket });
    t.after(() => client.close());
    assert.equal((await client.call("get_hash")).hash, hash);
  });
}

test("a proxy that changes Host needs --allow-origin, and the refusal says so", async (t) => {
  for (const header of ["", "proxy_set_header Host $host;"]) {
    const recipe = RECIPE.replace(/proxy_set_header Host .*/, () => header);
    const site = await startSite(t, recipe);
    const { status, text } = await site.request("/rail/viewer/app.js");
    assert.ok(status === 403 && text.includes("--allow-origin"), text);
    await until(() => /refused a page at https:\/\/game\.example.*--allow-origin/.test(site.server.log));
    const allowed = await startSite(t, recipe, (origin) => ["--allow-origin", origin]);
    assert.equal((await allowed.request("/rail/viewer/app.js")).status, 200);
  }
});
