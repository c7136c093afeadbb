import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import { HqlError } from "typed-hql";
import { type HiveClient, HiveError } from "typed-hql/client";
import { spendOn, weeklySpend } from "./spend.js";

async function rebuild(hive: HiveClient, day: string, response: ServerResponse): Promise<void> {
  // No signal: the job should finish even if the caller hangs up.
  const { milliseconds } = await hive.run(weeklySpend, { day }, { timeout: 3_600_000 });
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ milliseconds }));
}

async function download(hive: HiveClient, day: string, response: ServerResponse): Promise<void> {
  const hangUp = new AbortController();
  const { signal } = hangUp;
  response.on("close", () => hangUp.abort()).setHeader("content-type", "application/x-ndjson");
  for await (const { user_id, payments, spend } of hive.stream(spendOn(day), { signal })) {
    const line = JSON.stringify({ user_id: String(user_id), payments: Number(payments), spend });
    // While this waits for a slow caller, nothing more is fetched from Hive.
    if (!response.write(`${line}\n`)) await once(response, "drain", { signal });
  }
  response.end();
}

function fail(response: ServerResponse, error: unknown): void {
  const isCallersFault = error instanceof HqlError && !(error instanceof HiveError);
  if (!isCallersFault && !response.destroyed) console.error(error);
  // A download that breaks must not look complete.
  if (response.headersSent) response.destroy();
  else
    response
      .writeHead(isCallersFault ? 400 : 502, { "content-type": "text/plain" })
      .end(isCallersFault ? error.message : "Hive failed.");
}

/** `POST /spend/2031-03-01` runs the job for that day, and `GET` streams its rows as JSON Lines. */
export function spendService(hive: HiveClient): Server {
  return createServer((request, response) => {
    const day = /^\/spend\/([^/]+)$/.exec(request.url ?? "")?.[1];
    const handle = request.method === "POST" ? rebuild : download;
    if (day === undefined) response.writeHead(404).end();
    else handle(hive, day, response).catch((error: unknown) => fail(response, error));
  });
}
