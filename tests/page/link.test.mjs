// A station and its page on two hosts, each a network namespace. Run `node tests/page/link.test.mjs [BINARY]` as root.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { after, describe, test } from "node:test";

import { PHONE, browser, shows, station, useStation } from "./station.mjs";

/** The two are joined only to each other. */
const [STATION, READER] = ["192.0.2.1", "192.0.2.2"];
const skip = spawnSync("unshare", ["--net", "ip", "link", "add", "type", "veth"]).status !== 0 && "this user cannot make network namespaces";
const hosts = [];

/** It lasts until its input is closed. */
async function newHost() {
  const holder = spawn("unshare", ["--net", "sh", "-c", "echo; cat"]);
  await once(holder.stdout, "data");
  const through = ["nsenter", "--target", String(holder.pid), "--net"];
  hosts.push({ holder, through, ip: (words) => execFileSync(through[0], [...through.slice(1), "ip", ...words.split(" ")]) });
}

async function joinHosts() {
  for (let count = 0; count < 2; count++) await newHost();
  hosts[0].ip(`link add wire type veth peer name wire netns ${hosts[1].holder.pid}`);
  for (const [at, address] of [STATION, READER].entries()) ["link set lo up", `address add ${address}/30 dev wire`, "link set wire up"].forEach(hosts[at].ip);
  station.through = hosts[0].through;
  return { through: hosts[1].through, host: STATION };
}

describe("the live page on a second host", { timeout: 1_200_000, skip }, () => {
  useStation(joinHosts);
  after(() => hosts.forEach(({ holder }) => holder.stdin.end()));

  test("says when its link drops, saves nothing twice, and catches up when it returns", async () => {
    station.send("Floods in London");
    await station.start(`${STATION}:8080`, "--token-file", "read", "--write-token-file", "write");
    await browser.open(`${station.address}#token=${station.read("write")}`, PHONE);
    await shows(".text", ["Floods in London"]);

    hosts[0].ip("link set wire down");
    station.send("Fire in Kisumu");
    await browser.clickText("button", "Paste");
    await browser.type("#pasted", "Boats to Nakuru");
    await browser.clickText("#keep", "");
    await shows("#notice", /^The station does not answer, so this is as of/);
    await shows("#paste-error", ["The station does not answer, so this may not have been saved."]);
    assert.deepEqual(await browser.textsOf(".text"), ["Floods in London"]);

    hosts[0].ip("link set wire up");
    await shows("#notice", [""]);
    await browser.clickText("#keep", "");
    await shows(".text", ["Boats to Nakuru", "Fire in Kisumu", "Floods in London"]);
    await browser.clickText("button", "Mark checked");
    await shows(".badge", ["Checked"]);
  });
});
