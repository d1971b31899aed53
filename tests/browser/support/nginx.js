// nginx on loopback, behaving as Nginx Proxy Manager does with Cache Assets and Block Common Exploits ticked.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const HOST = "lab.test";
/** The real proxy waits 90 seconds, which is too long for a test to sit out. */
export const READ_TIMEOUT_SECONDS = 15;

export async function startNginx(upstream) {
  const dir = mkdtempSync(join(tmpdir(), "combat-analyzer-nginx-"));
  // Started by root, nginx runs its workers as nobody.
  chmodSync(dir, 0o755);
  const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "key.pem"];
  execFileSync("openssl", ["req", "-x509", ...key, "-subj", `/CN=${HOST}`, "-out", "cert.pem"], { cwd: dir, stdio: "pipe" });
  const [http, https] = await Promise.all([freePort(), freePort()]);
  writeFileSync(join(dir, "nginx.conf"), configuration({ upstream, http, https }));

  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn("nginx", ["-p", dir, "-c", "nginx.conf", "-e", "stderr"], { env, stdio: ["ignore", "ignore", "inherit"] });
  const exited = once(child, "exit");
  while (!(await accepts(http))) {
    if (child.exitCode !== null) throw new Error("nginx exited.");
    await sleep(50);
  }

  return {
    http: `http://${HOST}:${http}`,
    https: `https://${HOST}:${https}`,

    /** The path of everything in the cache that all visitors share. */
    cachedPaths() {
      const files = readdirSync(join(dir, "cache")).map((name) => readFileSync(join(dir, "cache", name), "latin1"));
      return files.map((file) => /KEY: (.*)/.exec(file)[1]);
    },

    async stop() {
      child.kill();
      await exited;
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

function configuration({ upstream, http, https }) {
  return String.raw`
    daemon off;
    pid nginx.pid;
    events {}
    http {
      access_log off;
      ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`).join(" ")}
      client_max_body_size 2000m;
      proxy_cache_path cache keys_zone=shared:1m;
      proxy_http_version 1.1;
      proxy_read_timeout ${READ_TIMEOUT_SECONDS}s;

      map $http_x_forwarded_proto $visitor_scheme {
        http http;
        https https;
        default $scheme;
      }
      # $host has no port.
      proxy_set_header Host $host;
      proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
      proxy_set_header X-Forwarded-Proto $visitor_scheme;
      proxy_set_header X-Forwarded-Scheme $visitor_scheme;
      proxy_set_header X-Real-IP $remote_addr;

      server {
        listen 127.0.0.1:${http};
        listen 127.0.0.1:${https} ssl;
        ssl_certificate cert.pem;
        ssl_certificate_key key.pem;

        if ($query_string ~ "\w=(http://|\.\./|/\w/)|union.*select.*\(|concat.*\(|(<|%3C).*script.*(>|%3E)") {
          return 403;
        }
        location / {
          proxy_pass ${upstream};
        }
        # With the extensions that Cloudflare caches too.
        location ~* \.(js|css|svg|png|jpe?g|gif|ico|webp|woff2?|ttf|map|csv|pdf|zip)$ {
          proxy_pass ${upstream};
          proxy_cache shared;
          proxy_cache_key $request_uri;
          proxy_cache_valid any 30m;
          proxy_ignore_headers Cache-Control Expires Set-Cookie;
        }
      }
    }`;
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function accepts(port) {
  const socket = connect(port, "127.0.0.1");
  const connected = await once(socket, "connect").then(() => true, () => false);
  socket.destroy();
  return connected;
}
